package dev.headroom.core;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SelectorsTest {
  private final Node node = Node.builder("n1").label("cores", "16").label("disk", "").build();

  @ParameterizedTest
  @CsvSource({
    "cores, IN, 16, true", "disk, IN, '', true", "rack, IN, '', false", "rack, NOT_IN, r1, true",
        "cores, NOT_IN, 16, false",
    "cores, GT, 4, true", "cores, GT, 16, false", "cores, LT, 17, true", "disk, LT, 1, false",
        "cores, LT, many, false"
  })
  void comparesLabels(String key, Requirement.Operator operator, String value, boolean matches) {
    assertThat(NodeSelector.of(new Requirement(key, operator, List.of(value))).matches(node))
        .isEqualTo(matches);
  }

  @Test
  void anEmptyTermMatchesNoNodeButAnEmptySelectorMatchesAllLabels() {
    assertThat(NodeSelector.of().matches(node)).isFalse();
    assertThat(LabelSelector.EVERYTHING.matches(node.labels())).isTrue();
    assertThat(LabelSelector.NOTHING.and(Requirement.exists("cores")).matches(node.labels()))
        .isFalse();
  }

  @Test
  void labelsAreAnOrdinaryMap() {
    Labels labels = Labels.of("b", "2", "a", "0").with("a", "1");

    assertThat(labels)
        .isEqualTo(Map.of("a", "1", "b", "2"))
        .hasSameHashCodeAs(Map.of("a", "1", "b", "2"))
        .hasToString("{a=1, b=2}");
    assertThat(node.named("n2").labels())
        .containsEntry(Labels.HOSTNAME, "n2")
        .containsEntry("cores", "16");
  }
}
