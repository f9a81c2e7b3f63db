package dev.headroom.conformance.verdicts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.conformance.plane.Manifests;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Situations that simulators get wrong, answered from their manifests alone. */
class SituationsTest {
  @ParameterizedTest
  @MethodSource("dev.headroom.conformance.verdicts.Situation#all")
  void theExpectedReplicasFit(Situation situation) {
    Simulated simulated = new Simulated(Simulated.read(Manifests.list(situation.cluster())));

    assertThat(simulated.replicas(situation.workload())).containsOnly(situation.replicas());
  }
}
