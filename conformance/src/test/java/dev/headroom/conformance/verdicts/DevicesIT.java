package dev.headroom.conformance.verdicts;

import static dev.headroom.conformance.plane.Manifests.yaml;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.headroom.conformance.plane.ApiServer;
import dev.headroom.conformance.plane.ControlPlane;
import dev.headroom.conformance.plane.Kind;
import dev.headroom.conformance.plane.Manifests;
import dev.headroom.conformance.plane.Scheduler;
import dev.headroom.conformance.random.RandomDevices;
import dev.headroom.conformance.random.Seed;
import dev.headroom.core.Pod;
import dev.headroom.core.PodResourceClaims;
import dev.headroom.estimator.fleet.AccurateEstimator;
import dev.headroom.estimator.fleet.ClusterMirror;
import dev.headroom.kubernetes.ClusterWatch;
import dev.headroom.kubernetes.LiveCluster;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/**
 * Agreement with a real kube-scheduler about devices. Each round fills a cluster further, so the
 * later ones read the allocations that the scheduler has made.
 */
class DevicesIT {
  @AutoClose private static final ControlPlane PLANE = ControlPlane.start();

  private static final int CLUSTERS = 2 * Integer.getInteger("clusters", 2);
  private static final int ROUNDS = 3;
  private static final int PROBES = 8;
  private static final String POD =
      """
      {apiVersion: v1, kind: Pod, metadata: {name: p, namespace: default},
       spec: {containers: [{name: c, image: app, resources: {requests: {cpu: 1}}}], resourceClaims: [{name: g, %s: %s}]}}""";
  private static final String OBJECT =
      "{apiVersion: resource.k8s.io/v1, kind: %s, metadata: {name: %s, namespace: default}, spec: %s}";

  private final ApiServer api = PLANE.api();
  private int serial;

  @AfterEach
  void clear() {
    api.list(Kind.RESOURCE_CLAIM)
        .forEach(claim -> api.patch(claim, yaml("{metadata: {finalizers: null}}")));
    api.clear();
  }

  @Test
  void verdictsAndReplicaCountsAgree() throws IOException {
    for (long seed = Seed.OF_THIS_RUN; seed < Seed.OF_THIS_RUN + CLUSTERS; seed++) {
      clear();
      RandomDevices random = new RandomDevices(seed);
      random.objects().forEach(api::create);
      try (Scheduler scheduler = PLANE.startScheduler(yaml("{}"))) {
        for (int round = 0; round < ROUNDS; round++) {
          Recording recording = record(random, scheduler, "devices-" + seed + "-" + round);
          List<String> disagreements = Comparison.disagreements(recording);
          Path file = Path.of("target", recording + ".jsonl.gz").toAbsolutePath();
          if (!disagreements.isEmpty()) {
            recording.save(file);
          }
          assertThat(disagreements)
              .as(
                  "repeat with -Dseed=%d, or in RecordedVerdictsTest with -Drecordings=%s",
                  Seed.OF_THIS_RUN, file)
              .isEmpty();
        }
      }
    }
  }

  @Test
  void theWatchFollowsSlicesAndClaims() throws Exception {
    RandomDevices random = new RandomDevices(Seed.OF_THIS_RUN);
    ObjectNode spec = yaml("{devices: {requests: [{name: r, exactly: {deviceClassName: gpu}}]}}");
    JsonNode manifest = withTemplate(spec);
    Pod pod =
        Pod.builder("p")
            .requests("cpu", "1")
            .editSpec(
                each ->
                    each.trait(
                        PodResourceClaims.fromTemplates(
                            manifest.findValue("resourceClaimTemplateName").asText())))
            .build();
    ClusterMirror mirror = new ClusterMirror();
    try (LiveCluster live = LiveCluster.connect(PLANE.kubeconfig(), null);
        ClusterWatch watch = ClusterWatch.start(live, mirror)) {
      assertThat(watch.awaitSync(Duration.ofMinutes(1))).isTrue();
      random.objects().forEach(api::create);
      Callable<Integer> watched =
          () -> AccurateEstimator.of(mirror).maxReplicas(pod, List.of(), Duration.ofMinutes(1));
      int all = new Simulated(Simulated.read(api.everything())).replicas(manifest).get(0);
      await().atMost(Duration.ofMinutes(1)).until(watched, count -> count == all);
      try (Scheduler scheduler = PLANE.startScheduler(yaml("{}"))) {
        assertThat(fill(scheduler, spec)).isEqualTo(all);
      }
      await().atMost(Duration.ofMinutes(1)).until(watched, count -> count == 0);
      api.list(Kind.POD).forEach(api::delete);
      api.list(Kind.RESOURCE_CLAIM)
          .forEach(claim -> api.patchStatus(claim, yaml("{allocation: null, reservedFor: null}")));
      await().atMost(Duration.ofMinutes(1)).until(watched, count -> count == all);
    }
  }

  private Recording record(RandomDevices random, Scheduler scheduler, String name) {
    List<ObjectNode> specs =
        Stream.concat(
                Stream.generate(random::claim).limit(PROBES), Stream.of(random.countableClaim()))
            .toList();
    List<ObjectNode> probes = new ArrayList<>();
    for (ObjectNode spec : specs) {
      probes.add(
          Manifests.JSON
              .<ObjectNode>valueToTree(scheduler.rule(withClaim(spec)))
              .set("pod", withTemplate(spec)));
    }
    ObjectNode cluster = api.everything();
    probes.get(PROBES).put("replicas", fill(scheduler, specs.get(PROBES)));
    return new Recording(name, cluster, null, probes);
  }

  private int fill(Scheduler scheduler, ObjectNode spec) {
    for (int bound = 0; ; bound++) {
      ObjectNode copy = scheduler.schedule(withClaim(spec));
      if (!Scheduler.isBound(copy)) {
        api.delete(copy);
        return bound;
      }
    }
  }

  /** No controller makes claims from templates here, so the scheduler's pod is given one. */
  private ObjectNode withClaim(ObjectNode spec) {
    return yaml(
        POD,
        "resourceClaimName",
        Manifests.name(api.create(yaml(OBJECT, "ResourceClaim", "c" + ++serial, spec))));
  }

  private ObjectNode withTemplate(ObjectNode spec) {
    return yaml(
        POD,
        "resourceClaimTemplateName",
        Manifests.name(
            api.create(
                yaml(OBJECT, "ResourceClaimTemplate", "t" + ++serial, "{spec: " + spec + "}"))));
  }
}
