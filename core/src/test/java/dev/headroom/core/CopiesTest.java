package dev.headroom.core;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

/** What-if questions change one thing in a copy, and must keep the rest. */
class CopiesTest {
  @Test
  void aSpecsRulesCanBeTakenAway() {
    LabelSelector web = LabelSelector.of("app", "web");
    PodSpec plain = PodSpec.builder().requests("cpu", "1").build();
    PodSpec ruled =
        plain.toBuilder()
            .hostPort(HostPort.tcp(80))
            .near(PodAffinityTerm.of(web, Labels.ZONE))
            .awayFrom(PodAffinityTerm.of(web, Labels.HOSTNAME))
            .spread(SpreadConstraint.of(1, Labels.ZONE, web))
            .build();

    assertThat(ruled.toBuilder().build()).isEqualTo(ruled).isNotEqualTo(plain);
    assertThat(
            ruled.toBuilder()
                .hostPorts(List.of())
                .podAffinity(List.of())
                .podAntiAffinity(List.of())
                .spreadConstraints(List.of())
                .build())
        .isEqualTo(plain);
  }

  @Test
  void aGroupCanBeGivenAnotherMaximum() {
    NodeGroup.Builder builder =
        NodeGroup.builder("g", Node.builder("t").allocatable("cpu", "4").build())
            .minSize(1)
            .maxSize(5)
            .targetSize(2)
            .members(LabelSelector.of("pool", "g"))
            .pricePerHour(0.5)
            .priority(3);
    NodeGroup group = builder.build();

    assertThat(group.toBuilder().maxSize(9).build())
        .isEqualTo(builder.maxSize(9).build())
        .isNotEqualTo(group);
  }
}
