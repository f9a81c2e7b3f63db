package dev.headroom.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class PodSpecTest {
  private static Resources cpu(String quantity) {
    return Resources.of("cpu", quantity);
  }

  @Test
  void anInitContainerRunsBesideOnlyTheSidecarsBeforeIt() {
    PodSpec.Builder before =
        PodSpec.builder()
            .requests("cpu", "1")
            .initContainer(Container.sidecar(cpu("2")))
            .initContainer(Container.of(cpu("4")));
    PodSpec.Builder after =
        PodSpec.builder()
            .requests("cpu", "1")
            .initContainer(Container.of(cpu("4")))
            .initContainer(Container.sidecar(cpu("2")));

    assertThat(before.build().requests()).isEqualTo(cpu("6"));
    assertThat(after.build().requests()).isEqualTo(cpu("4"));
  }

  @Test
  void podLevelRequestsReplaceTheSumAndOverheadAddsToIt() {
    PodSpec spec =
        PodSpec.builder()
            .requests("cpu", "1", "memory", "1Gi")
            .podRequests(cpu("3"))
            .overhead(cpu("250m"))
            .build();

    assertThat(spec.requests()).isEqualTo(Resources.of("cpu", "3250m", "memory", "1Gi"));
    assertThat(spec.limits()).isEqualTo(Resources.NONE);
  }

  @Test
  void containersAreAddedUpBeforeRounding() {
    PodSpec.Builder spec = PodSpec.builder();
    for (int i = 0; i < 10; i++) {
      spec.requests("memory", "0.1Gi");
    }
    assertThat(spec.build().requests()).isEqualTo(Resources.of("memory", "1Gi"));
  }

  @Test
  void aResizeHoldsTheLargerAmountUnlessItIsInfeasible() {
    PodSpec growing =
        PodSpec.builder()
            .container(new Container(cpu("4"), Resources.NONE, false, cpu("1")))
            .build();
    PodSpec shrinking =
        PodSpec.builder()
            .container(new Container(cpu("1"), Resources.NONE, false, cpu("3")))
            .build();

    assertThat(growing.heldRequests()).isEqualTo(cpu("4"));
    assertThat(growing.toBuilder().resizeInfeasible(true).build().heldRequests())
        .isEqualTo(cpu("1"));
    assertThat(shrinking.heldRequests()).isEqualTo(cpu("3"));
    assertThat(Pod.builder("p").spec(shrinking).build().replacement().spec().heldRequests())
        .isEqualTo(cpu("1"));
  }

  @Test
  void scoringChargesContainersThatNameNoRequest() {
    PodSpec spec = PodSpec.builder().requests("cpu", "0").requests().build();

    assertThat(spec.scoredRequests(false))
        .isEqualTo(Resources.of("cpu", "100m", "memory", "400Mi"));
  }

  @Test
  void requestsThatOverflowAreRefused() {
    assertThatThrownBy(
            () -> PodSpec.builder().requests("memory", "7Ei").requests("memory", "7Ei").build())
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("add up to more than");
  }
}
