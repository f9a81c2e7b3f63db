package dev.headroom.conformance.changes;

import static dev.headroom.conformance.plane.Manifests.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.headroom.conformance.plane.ApiServer;
import dev.headroom.conformance.plane.ControlPlane;
import dev.headroom.conformance.plane.Manifests;
import dev.headroom.conformance.plane.Scheduler;
import dev.headroom.conformance.plane.Workings;
import dev.headroom.core.Labels;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/**
 * Predicts some rollouts and drains, and then has a real kube-controller-manager and kube-scheduler
 * carry them out. They run side by side, each in a namespace and on nodes of its own.
 */
class ChangesIT {
  @AutoClose private static final ControlPlane PLANE = ControlPlane.start();

  private final ApiServer api = PLANE.api();
  private final Map<String, ObjectNode> manifests = new TreeMap<>();
  private final Set<String> drained = new TreeSet<>();
  private int podsAtFirst;

  @Test
  void rolloutsAndDrainsEndAsPredicted() {
    String rolling = "strategy: {rollingUpdate: {maxSurge: %s, maxUnavailable: %s}}";
    rollout("no-room-to-surge", "Deployment", 4, rolling.formatted(1, 0), 1000, 2, 2);
    rollout("one-at-a-time", "Deployment", 4, rolling.formatted(0, 1), 1000, 2, 2);
    rollout("outgrown", "Deployment", 2, rolling.formatted(1, 1), 2500, 2, 2);
    rollout("recreate", "Deployment", 2, "strategy: {type: Recreate}", 2000, 2, 2);
    rollout("ordered", "StatefulSet", 3, "serviceName: web", 1500, 3);
    rollout(
        "partition", "StatefulSet", 3, "updateStrategy: {rollingUpdate: {partition: 1}}", 1000, 3);
    rollout(
        "daemons",
        "DaemonSet",
        2,
        "updateStrategy: {rollingUpdate: {maxUnavailable: 1}}",
        1500,
        2,
        2);
    drain("refills", "maxUnavailable: 1", 3);
    drain("runs-dry", "maxUnavailable: 1", 1);
    drain("shut", "minAvailable: 80%", 3);

    try (Workings cluster = PLANE.startWorkings()) {
      cluster.awaitRest(
          "the workloads to run",
          pods -> pods.stream().filter(Workings::isRunning).count() == podsAtFirst);
      drained.forEach(
          name -> api.patch(node(name, "spare", 0), yaml("{spec: {unschedulable: false}}")));
      ObjectNode before = api.everything();

      Map<String, ObjectNode> predicted = new TreeMap<>();
      manifests.forEach(
          (name, manifest) ->
              predicted.put(name, Predictions.fields(Predictions.rollout(before, manifest))));
      drained.forEach(
          name ->
              predicted.put(
                  name,
                  Predictions.fields(
                      Predictions.drain(before, Labels.HOSTNAME + "=" + name + "-0"))));
      assertThat(
              predicted.keySet().stream()
                  .filter(name -> !predicted.get(name).get("completes").asBoolean()))
          .containsExactly("no-room-to-surge", "ordered", "outgrown", "runs-dry", "shut");

      manifests.values().forEach(manifest -> api.patch(manifest, manifest));
      drained.forEach(name -> api.patch(node(name, "0", 0), yaml("{spec: {unschedulable: true}}")));
      Map<String, ObjectNode> seen = new TreeMap<>();
      try {
        cluster.awaitRest(
            "the predicted outcomes",
            pods -> {
              manifests.forEach(
                  (name, manifest) -> seen.put(name, rolled(manifest, in(name, pods))));
              drained.forEach(name -> seen.put(name, evicted(name, in(name, pods))));
              return seen.equals(predicted);
            });
      } finally {
        assertThat(seen).isEqualTo(predicted);
      }
    }
  }

  /** Runs pods of one CPU on nodes with so many, and prepares a version of another size. */
  private void rollout(
      String name, String kind, int replicas, String spec, int millicores, int... cpus) {
    api.create(yaml("{apiVersion: v1, kind: Namespace, metadata: {name: %s}}", name));
    for (int i = 0; i < cpus.length; i++) {
      api.create(node(name, Integer.toString(i), cpus[i]));
    }
    String size = kind.equals("DaemonSet") ? "" : "replicas: " + replicas + ", ";
    api.create(workload(name, kind, size + spec, 1, 1000));
    podsAtFirst += replicas;
    manifests.put(name, workload(name, kind, spec, 2, millicores));
  }

  /** Fills a node with three pods under a budget. A spare node opens once they run. */
  private void drain(String name, String rule, int spareCpus) {
    rollout(name, "Deployment", 3, "paused: false", 1000, 3);
    manifests.remove(name);
    api.create(node(name, "spare", spareCpus).set("spec", yaml("{unschedulable: true}")));
    api.create(
        yaml(
            "{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: web, namespace: %s}, spec: {%s, selector: {}}}",
            name, rule));
    drained.add(name);
  }

  private static ObjectNode node(String name, String suffix, int cpus) {
    ObjectNode node = Manifests.node(name + "-" + suffix, cpus);
    node.withObject("/metadata/labels").put("case", name);
    return node;
  }

  private static ObjectNode workload(
      String name, String kind, String spec, int version, int millicores) {
    return yaml(
        """
        apiVersion: apps/v1
        kind: %s
        metadata: {name: web, namespace: %s}
        spec: {%s, selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {
          nodeSelector: {case: %2$s},
          containers: [{name: main, image: 'web:%d', resources: {requests: {cpu: %dm}}}]}}}
        """,
        kind, name, spec, version, millicores);
  }

  private static List<ObjectNode> in(String namespace, List<ObjectNode> pods) {
    return pods.stream()
        .filter(pod -> pod.at("/metadata/namespace").asText().equals(namespace))
        .toList();
  }

  private ObjectNode rolled(ObjectNode manifest, List<ObjectNode> pods) {
    ObjectNode live = api.get(manifest);
    int wanted = live.at("/spec/replicas").asInt(live.at("/status/desiredNumberScheduled").asInt());
    List<ObjectNode> running = pods.stream().filter(Workings::isRunning).toList();
    int updated =
        (int)
            running.stream()
                .filter(pod -> pod.at("/spec/containers/0/image").asText().equals("web:2"))
                .count();
    int kept = live.at("/spec/updateStrategy/rollingUpdate/partition").asInt();
    ObjectNode outcome =
        yaml(
            "{completes: %s, updated: %d, available: %d}",
            pods.size() == wanted && running.size() == wanted && updated >= wanted - kept,
            updated,
            running.size());
    // A controller that has not seen the change would look like one that stalls at once.
    return live.at("/status/observedGeneration").equals(live.at("/metadata/generation"))
        ? outcome
        : outcome.put("unseen", true);
  }

  /** Tries to evict a pod, as {@code kubectl drain} keeps doing, and returns how things stand. */
  private ObjectNode evicted(String name, List<ObjectNode> pods) {
    List<ObjectNode> left =
        pods.stream().filter(pod -> pod.at("/spec/nodeName").asText().equals(name + "-0")).toList();
    left.stream()
        .filter(pod -> !pod.get("metadata").has("deletionTimestamp"))
        .findFirst()
        .ifPresent(api::evict);
    return yaml(
        "{completes: %s, pending: %d, blockedBy: [%s]}",
        left.isEmpty(),
        pods.stream().filter(pod -> !Scheduler.isBound(pod)).count(),
        left.isEmpty() ? "" : "web");
  }
}
