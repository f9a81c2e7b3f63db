package dev.headroom.kubernetes.internal.encode;

import dev.headroom.core.ClusterObject;
import dev.headroom.core.ClusterObjects;
import dev.headroom.core.DaemonSet;
import dev.headroom.core.DisruptionBudget;
import dev.headroom.core.Namespace;
import dev.headroom.core.Pod;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Writes a cluster's namespaces, DaemonSets and disruption budgets. */
public final class ObjectEncoder {
  private ObjectEncoder() {}

  public static List<Object> all(ClusterObjects objects) {
    List<Object> written = new ArrayList<>();
    written.addAll(Json.each(objects.list(Namespace.class), ObjectEncoder::namespace));
    written.addAll(Json.each(objects.list(DaemonSet.class), ObjectEncoder::daemonSet));
    written.addAll(Json.each(objects.list(DisruptionBudget.class), ObjectEncoder::budget));
    return written;
  }

  private static Object namespace(Namespace namespace) {
    return Json.object(
        "v1", "Namespace", Json.of("name", namespace.name(), "labels", namespace.labels()));
  }

  private static Object daemonSet(DaemonSet set) {
    Pod pod = set.template();
    Object template =
        Json.of(
            "metadata",
            Json.of("labels", pod.labels(), "annotations", pod.annotations()),
            "spec",
            PodEncoder.pod(pod, "").get("spec"));
    return Json.object(
        "apps/v1",
        "DaemonSet",
        identity(set),
        "spec",
        Json.of("selector", Json.of("matchLabels", pod.labels()), "template", template));
  }

  private static Object budget(DisruptionBudget budget) {
    Map<String, Object> metadata = identity(budget);
    metadata.putAll(Json.of("generation", budget.stale() ? 1 : null));
    Map<String, Object> disrupted = new TreeMap<>();
    budget.disruptedPods().forEach(pod -> disrupted.put(pod, Instant.EPOCH.toString()));
    return Json.object(
        "policy/v1",
        "PodDisruptionBudget",
        metadata,
        "spec",
        Json.of(
            "selector",
            Json.selector(budget.selector()),
            "unhealthyPodEvictionPolicy",
            budget.alwaysEvictsUnready() ? "AlwaysAllow" : ""),
        "status",
        Json.of(
            "observedGeneration", budget.stale() ? 0 : null,
            "disruptionsAllowed", budget.disruptionsAllowed(),
            "currentHealthy", budget.currentHealthy(),
            "desiredHealthy", budget.desiredHealthy(),
            "disruptedPods", disrupted));
  }

  private static Map<String, Object> identity(ClusterObject object) {
    return Json.of("name", object.name(), "namespace", object.namespace());
  }
}
