package dev.headroom.kubernetes;

import static dev.headroom.kubernetes.KubernetesReader.parseSelector;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headroom.core.LabelSelector;
import dev.headroom.core.Requirement;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SelectorTextTest {
  @Test
  void parsesEveryOperator() {
    assertThat(
            parseSelector(
                    " a=1, x.io/b == 2,c!=3,d in (4, 5),e notin (6),f,!g,h>7,i<8,j=,in in (in)")
                .requirements())
        .containsExactly(
            Requirement.in("a", "1"),
            Requirement.in("x.io/b", "2"),
            Requirement.notIn("c", "3"),
            Requirement.in("d", "4", "5"),
            Requirement.notIn("e", "6"),
            Requirement.exists("f"),
            Requirement.doesNotExist("g"),
            new Requirement("h", Requirement.Operator.GT, List.of("7")),
            new Requirement("i", Requirement.Operator.LT, List.of("8")),
            Requirement.in("j", ""),
            Requirement.in("in", "in"));
  }

  @Test
  void emptyTextSelectsEverything() {
    assertThat(parseSelector(" ")).isEqualTo(LabelSelector.EVERYTHING);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a=1,",
        "=1",
        "a b",
        "a in 1",
        "a in (1",
        "a>x",
        "!a=1",
        "a=b=c",
        "a:b",
        "a=$x",
        "a inside"
      })
  void refusesWhatKubectlRefuses(String text) {
    assertThatThrownBy(() -> parseSelector(text))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageStartingWith("selector \"" + text + "\": expected ");
  }
}
