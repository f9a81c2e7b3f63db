package dev.headroom.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class QuantityTest {
  @ParameterizedTest
  @CsvSource({
    "0, 0, 0",
    "1, 1, 1000",
    "+1, 1, 1000",
    "-1.5, -2, -1500",
    "1., 1, 1000",
    ".5, 1, 500",
    "007, 7, 7000",
    "100m, 1, 100",
    "0.3335, 1, 334",
    "1n, 1, 1",
    "1500u, 1, 2",
    "2k, 2000, 2000000",
    "1G, 1000000000, 1000000000000",
    "1Ki, 1024, 1024000",
    "0.1Gi, 107374183, 107374182400",
    "129e6, 129000000, 129000000000",
    "1E3, 1000, 1000000",
    "1e+3, 1000, 1000000",
    "15e-1, 2, 1500",
    "1e-99999999999, 1, 1",
    "0e99999999999, 0, 0"
  })
  void followsKubernetesGrammarAndRounding(String text, long value, long millis) {
    assertThat(Quantity.parse(text).value()).isEqualTo(value);
    assertThat(Quantity.parse(text).milliValue()).isEqualTo(millis);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "", " 1", "1 ", "1GB", "1K", "1ki", "1mi", "Gi", "1.2.3", "1e", "1e1.5", "0x10", "1,5",
        "--1", "١"
      })
  void refusesWhatIsNoQuantity(String text) {
    assertThatThrownBy(() -> Quantity.parse(text))
        .hasMessageContaining("\"" + text + "\" is not a quantity");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "8Ei",
        "10E",
        "9223372036854775808",
        "9223372036854775807.1",
        "-8Ei",
        "1e99999999999"
      })
  void refusesOverflow(String text) {
    assertThatThrownBy(() -> Quantity.parse(text)).hasMessageContaining("too large");
  }

  @Test
  void holdsTheLargestLongButNotInThousandths() {
    assertThat(Quantity.parse("1E").value()).isEqualTo(1_000_000_000_000_000_000L);
    assertThat(Quantity.parse("9223372036854775807").value()).isEqualTo(Long.MAX_VALUE);
    assertThatThrownBy(() -> Resources.of("cpu", "1E"))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("thousandths");
  }

  @Property(seed = "1", tries = 300)
  void readsBackWhatResourcesWrite(@ForAll long number, @ForAll boolean cpu) {
    String name = cpu ? "cpu" : "memory";
    long amount = (number << (number & 31)) & Long.MAX_VALUE;
    assertThat(Resources.of(name, Resources.format(name, amount)).get(name)).isEqualTo(amount);
  }
}
