package dev.headroom.conformance.plane;

import static dev.headroom.conformance.plane.Manifests.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** The harness itself: comparisons with it mean nothing unless it reports truly. */
class ControlPlaneIT {
  @Test
  void reportsVerdictsCountsAndScoresAfterARestart() throws IOException {
    try (ControlPlane plane = ControlPlane.start()) {
      for (int cpus : List.of(1, 2, 4)) {
        plane.api().create(Manifests.node("n" + cpus, cpus));
      }
      plane.stopApiServer();
      plane.startApiServer();
      ObjectNode pod =
          yaml(
              """
          apiVersion: v1
          kind: Pod
          metadata: {namespace: default}
          spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 2}}}]}
          """);
      try (Scheduler scheduler = plane.startScheduler()) {
        assertThat(scheduler.rule(pod))
            .isEqualTo(new Ruling(Set.of("n2", "n4"), Map.of("Insufficient cpu", 1), ""));
        ObjectNode bound = scheduler.schedule(pod);
        assertThat(scheduler.scores(bound).get("n4")).containsEntry("NodeResourcesFit", 50L);
        assertThat(scheduler.replicas(pod)).isEqualTo(2);
      }
      plane.api().clear();
      assertThat(plane.api().list(Kind.POD)).isEmpty();
    }
  }
}
