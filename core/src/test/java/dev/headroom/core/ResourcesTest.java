package dev.headroom.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class ResourcesTest {
  private final Resources one = Resources.of("memory", "1Gi", "cpu", "500m");
  private final Resources other = Resources.of("cpu", "2", "example.com/fpga", "1");

  @Test
  void combinesResourceByResource() {
    assertThat(one.plus(other)).hasToString("{cpu=2500m, example.com/fpga=1, memory=1Gi}");
    assertThat(one.max(other)).hasToString("{cpu=2, example.com/fpga=1, memory=1Gi}");
    assertThat(other.withAll(one)).hasToString("{cpu=500m, example.com/fpga=1, memory=1Gi}");
    assertThat(one.minus(other)).hasToString("{cpu=0, memory=1Gi}");
    assertThat(one.times(4)).isEqualTo(Resources.of("cpu", "2", "memory", "4096Mi"));
  }

  @Test
  void tellsZeroFromAbsent() {
    Resources zero = Resources.of("cpu", "0");
    assertThat(zero.has("cpu")).isTrue();
    assertThat(zero.has("memory")).isFalse();
    assertThat(zero.get("memory")).isZero();
  }

  @Test
  void refusesNegativeAmountsAndOverflow() {
    assertThatThrownBy(() -> Resources.of("memory", "-1m"))
        .hasMessageContaining("memory must not be negative");
    Resources huge = Resources.of("memory", "7Ei");
    assertThatThrownBy(() -> huge.plus(huge)).isInstanceOf(ArithmeticException.class);
    assertThatThrownBy(() -> huge.times(2)).isInstanceOf(ArithmeticException.class);
  }
}
