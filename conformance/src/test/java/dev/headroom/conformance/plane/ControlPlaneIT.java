package dev.headroom.conformance.plane;

import static dev.headroom.conformance.plane.Manifests.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The harness itself: comparisons with it mean nothing unless it reports truly. */
class ControlPlaneIT {
  @AutoClose private static final ControlPlane PLANE = ControlPlane.start();
  private static final ObjectNode POD =
      yaml(
          """
          apiVersion: v1
          kind: Pod
          metadata: {namespace: default}
          spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 2}}}]}
          """);

  private final ApiServer api = PLANE.api();

  @BeforeEach
  void startWithRoomForThreePods() {
    api.clear();
    for (int cpus : List.of(1, 2, 4)) {
      api.create(Manifests.node("n" + cpus, cpus));
    }
  }

  @Test
  void reportsVerdictsCountsAndScoresAfterARestart() {
    PLANE.stopApiServer();
    PLANE.startApiServer();
    try (Scheduler scheduler = PLANE.startScheduler()) {
      assertThat(scheduler.rule(POD))
          .isEqualTo(new Ruling(Set.of("n2", "n4"), Map.of("Insufficient cpu", 1), ""));
      ObjectNode bound = scheduler.schedule(POD);
      assertThat(scheduler.scores(bound).get("n4")).containsEntry("NodeResourcesFit", 50L);
      assertThat(scheduler.replicas(POD)).isEqualTo(2);
    }
    api.clear();
    assertThat(api.list(Kind.POD)).isEmpty();
  }

  /** The scheduler logs each claim as it caches it, so large ones keep that cache behind. */
  @Test
  void aNominationHoldsItsRoomThoughItsClaimIsCachedLate() {
    for (int i = 100; i < 200; i++) {
      ObjectNode claim =
          yaml(
              """
              apiVersion: v1
              kind: PersistentVolumeClaim
              metadata: {name: data-%d, namespace: default}
              spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
              """,
              i);
      claim.withObject("/metadata/annotations").put("padding", "x".repeat(200_000));
      api.create(claim);
    }
    ObjectNode nominated = Manifests.renamed(POD, "nominated");
    nominated
        .withArray("/spec/volumes")
        .add(yaml("{name: data, persistentVolumeClaim: {claimName: data-199}}"));
    nominated.set("status", yaml("nominatedNodeName: n2"));
    api.create(nominated);
    try (Scheduler scheduler = PLANE.startScheduler()) {
      assertThat(scheduler.replicas(POD)).isEqualTo(2);
    }
    assertThat(api.get(nominated).at("/status/nominatedNodeName").asText()).isEqualTo("n2");
  }

  @Test
  void aRefusedPodDoesNotTakeRoomThatIsFreedLater() {
    try (Scheduler scheduler = PLANE.startScheduler()) {
      List<ObjectNode> bound =
          List.of(scheduler.schedule(POD), scheduler.schedule(POD), scheduler.schedule(POD));
      assertThat(bound).allMatch(Scheduler::isBound);
      assertThat(Scheduler.isBound(scheduler.schedule(POD))).isFalse();
      scheduler.delete(bound);
      assertThat(scheduler.replicas(POD)).isEqualTo(3);
    }
  }
}
