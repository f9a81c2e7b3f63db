package dev.headroom.conformance.verdicts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.conformance.plane.Manifests;
import dev.headroom.core.Cluster;
import dev.headroom.kubernetes.Input;
import dev.headroom.kubernetes.KubernetesReader;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Situations that simulators get wrong, answered from their manifests alone. */
class SituationsTest {
  @ParameterizedTest
  @MethodSource("dev.headroom.conformance.verdicts.Situation#all")
  void theExpectedReplicasFit(Situation situation) {
    Simulated simulated = new Simulated(Simulated.read(Manifests.list(situation.cluster())));

    assertThat(simulated.replicas(situation.manifests())).containsOnly(situation.replicas());
  }

  @Test
  void onlyAGuessAtWhereVolumesGoIsWarnedOf() throws IOException {
    for (Situation situation : Situation.all()) {
      Cluster cluster = Simulated.read(Manifests.list(situation.cluster()));
      List<Input> manifests = List.of(Input.ofText("app.json", situation.manifests().toString()));

      List<String> warnings =
          KubernetesReader.readWorkloads(cluster, manifests, "default").cluster().warnings();

      assertThat(warnings.toString().contains("storage class disk binds volumes before"))
          .as(situation.name())
          .isEqualTo(situation.name().contains("Immediate"));
    }
  }
}
