package dev.headroom.conformance.verdicts;

import static dev.headroom.conformance.plane.Manifests.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.headroom.conformance.plane.ApiServer;
import dev.headroom.conformance.plane.ControlPlane;
import dev.headroom.conformance.plane.Controllers;
import dev.headroom.conformance.plane.Kind;
import dev.headroom.conformance.plane.Manifests;
import dev.headroom.conformance.plane.Ruling;
import dev.headroom.conformance.plane.Scheduler;
import dev.headroom.core.Cluster;
import dev.headroom.kubernetes.KubernetesReader;
import dev.headroom.kubernetes.LiveCluster;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Has the real controllers and scheduler fill each {@link Situation}, and try one replica more. */
class SituationsIT {
  @AutoClose private static final ControlPlane PLANE = ControlPlane.start();

  private final ApiServer api = PLANE.api();

  @ParameterizedTest
  @MethodSource("dev.headroom.conformance.verdicts.Situation#all")
  void exactlyTheExpectedReplicasAreBound(Situation situation) {
    api.clear();
    situation.cluster().forEach(api::create);
    assertThat(new Simulated(liveCluster()).replicas(situation.manifests()))
        .containsOnly(situation.replicas());

    try (Controllers controllers = PLANE.startControllers()) {
      situation.manifests().get("items").forEach(api::create);
      try (Scheduler unused = PLANE.startScheduler()) {
        controllers.await(
            situation.replicas() + " bound replicas",
            () -> {
              provisionVolumes();
              return replicas().filter(Scheduler::isBound).count() == situation.replicas();
            });
      }
      api.patch(situation.workload(), yaml("spec: {replicas: %d}", situation.replicas() + 1));
      controllers.await(
          "one more replica, with its claims",
          () -> {
            provisionVolumes();
            return extraReplica().filter(this::hasItsClaims).isPresent();
          });
    }
    ObjectNode extra = extraReplica().orElseThrow();
    try (Scheduler scheduler = PLANE.startScheduler()) {
      Ruling ruling = scheduler.ruling(extra);
      assertThat(ruling.feasibleNodes()).isEmpty();
      assertThat(new Simulated(liveCluster()).rulingsOnPending(Manifests.name(extra)))
          .containsOnly(ruling);
    }
  }

  private static Cluster liveCluster() {
    try (LiveCluster live = LiveCluster.connect(PLANE.kubeconfig(), null)) {
      return KubernetesReader.readCluster(List.of(live.input()));
    }
  }

  private Stream<ObjectNode> replicas() {
    return api.list(Kind.POD).stream()
        .filter(pod -> Manifests.name(pod).startsWith(Situation.WORKLOAD));
  }

  private Optional<ObjectNode> extraReplica() {
    return replicas().filter(pod -> !Scheduler.isBound(pod)).findAny();
  }

  private boolean hasItsClaims(ObjectNode pod) {
    List<String> claims =
        api.list(Kind.CLAIM).stream()
            .filter(claim -> !awaitsItsDriver(claim))
            .map(Manifests::name)
            .toList();
    return pod.at("/spec/volumes")
        .valueStream()
        .map(
            volume ->
                volume
                    .at("/persistentVolumeClaim/claimName")
                    .asText(Manifests.name(pod) + "-" + volume.get("name").asText()))
        .allMatch(claims::contains);
  }

  private boolean awaitsItsDriver(JsonNode claim) {
    JsonNode annotations = claim.at("/metadata/annotations");
    return !annotations.has("pv.kubernetes.io/bind-completed")
        && (annotations.has("volume.kubernetes.io/selected-node")
            || storageClass().get("volumeBindingMode").asText().equals("Immediate"));
  }

  private JsonNode storageClass() {
    return api.list(Kind.STORAGE_CLASS).get(0);
  }

  /** Does a CSI driver's part, making volumes that every node can reach. */
  private void provisionVolumes() {
    List<String> volumes = api.list(Kind.VOLUME).stream().map(Manifests::name).toList();
    for (ObjectNode claim : api.list(Kind.CLAIM)) {
      JsonNode metadata = claim.get("metadata");
      if (awaitsItsDriver(claim) && !volumes.contains(Manifests.name(claim))) {
        api.create(
            yaml(
                """
                apiVersion: v1
                kind: PersistentVolume
                metadata: {name: %s}
                spec:
                  claimRef: {namespace: default, name: %1$s, uid: %s}
                  csi: {driver: %s, volumeHandle: %1$s}
                  storageClassName: disk
                  accessModes: %s
                  capacity: %s
                """,
                metadata.get("name"),
                metadata.get("uid"),
                storageClass().get("provisioner"),
                claim.at("/spec/accessModes"),
                claim.at("/spec/resources/requests")));
      }
    }
  }
}
