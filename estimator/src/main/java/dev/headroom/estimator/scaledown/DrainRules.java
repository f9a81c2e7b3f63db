package dev.headroom.estimator.scaledown;

import dev.headroom.core.DisruptionBudget;
import dev.headroom.core.Node;
import dev.headroom.core.Owner;
import dev.headroom.core.Pod;
import dev.headroom.core.Resources;
import dev.headroom.estimator.internal.Evictions;
import dev.headroom.estimator.internal.Gpus;
import dev.headroom.estimator.scaledown.ScaleDownPlan.Blocked;
import dev.headroom.estimator.scaledown.ScaleDownPlan.Cause;
import dev.headroom.snapshot.NodeInfo;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What keeps a node whatever room there is elsewhere: Cluster Autoscaler's rules, and Karpenter's
 * annotation.
 */
final class DrainRules {
  private static final String SCALE_DOWN_DISABLED =
      "cluster-autoscaler.kubernetes.io/scale-down-disabled";
  private static final String SAFE_TO_EVICT = "cluster-autoscaler.kubernetes.io/safe-to-evict";
  private static final String SAFE_LOCAL_VOLUMES =
      "cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes";
  private static final String DO_NOT_DISRUPT = "karpenter.sh/do-not-disrupt";
  private static final Set<String> BUILT_IN_CONTROLLERS =
      Set.of("ReplicationController", "ReplicaSet", "StatefulSet", "Job");

  private final ScaleDownRequest request;
  private final Budgets budgets;

  DrainRules(ScaleDownRequest request, Budgets budgets) {
    this.request = request;
    this.budgets = budgets;
  }

  @Nullable Blocked check(NodeInfo info) {
    Node node = info.node();
    if (!request.candidates.matches(node.labels())) {
      return new Blocked(node.name(), Cause.NOT_A_CANDIDATE, "it does not match the selector");
    }
    for (String annotation : List.of(SCALE_DOWN_DISABLED, DO_NOT_DISRUPT)) {
      if ("true".equals(node.annotations().get(annotation))) {
        return new Blocked(node.name(), Cause.ANNOTATION, "it is annotated " + annotation);
      }
    }
    if (request.utilizationThreshold <= 1 && utilization(info) >= request.utilizationThreshold) {
      return new Blocked(
          node.name(),
          Cause.NOT_A_CANDIDATE,
          "its utilization of "
              + Math.round(100 * utilization(info))
              + "% is not below the threshold of "
              + Math.round(100 * request.utilizationThreshold)
              + "%");
    }
    for (Pod pod : info.pods()) {
      Blocked blocked = check(node.name(), pod);
      if (blocked != null) {
        return blocked;
      }
    }
    return null;
  }

  private @Nullable Blocked check(String node, Pod pod) {
    if ("true".equals(pod.annotations().get(DO_NOT_DISRUPT)) && !pod.status().terminating()) {
      return new Blocked(
          node, Cause.ANNOTATION, "pod " + pod.id() + " is annotated " + DO_NOT_DISRUPT);
    }
    String safeToEvict = pod.annotations().getOrDefault(SAFE_TO_EVICT, "");
    if (Evictions.staysBehind(pod)) {
      return null;
    }
    List<DisruptionBudget> covering = budgets.covering(pod);
    if (covering.size() > 1) {
      return new Blocked(
          node,
          Cause.DISRUPTION_BUDGET,
          "pod "
              + pod.id()
              + " cannot be evicted, because several disruption budgets cover it: "
              + covering.stream()
                  .map(DisruptionBudget::name)
                  .sorted()
                  .collect(Collectors.joining(", ")));
    }
    if (safeToEvict.equals("true")) {
      return null;
    }
    if (safeToEvict.equals("false") || safeToEvict.equals("on-completion")) {
      return new Blocked(
          node,
          Cause.ANNOTATION,
          "pod " + pod.id() + " is annotated " + SAFE_TO_EVICT + ": " + safeToEvict);
    }
    String objection = objectionToEvicting(pod, !covering.isEmpty());
    return objection == null
        ? null
        : new Blocked(node, Cause.UNMOVABLE_POD, "pod " + pod.id() + " " + objection);
  }

  private @Nullable String objectionToEvicting(Pod pod, boolean hasBudget) {
    Owner controller = pod.controller();
    if (controller == null) {
      return "has no controller to make it anew";
    }
    if (request.skipNodesWithCustomControllerPods
        && !BUILT_IN_CONTROLLERS.contains(controller.kind())) {
      return "has a custom controller, " + controller;
    }
    if (request.skipNodesWithSystemPods && pod.namespace().equals("kube-system") && !hasBudget) {
      return "is in kube-system and has no disruption budget";
    }
    if (request.skipNodesWithLocalStorage) {
      for (String volume : pod.spec().localVolumes()) {
        if (!Arrays.asList(pod.annotations().getOrDefault(SAFE_LOCAL_VOLUMES, "").split(",", -1))
            .contains(volume)) {
          return "has local storage, in its volume " + volume;
        }
      }
    }
    return null;
  }

  private static double utilization(NodeInfo info) {
    Resources allocatable = info.node().allocatable();
    List<String> gpus = Gpus.in(allocatable).names();
    double most = 0;
    for (String name : gpus.isEmpty() ? List.of(Resources.CPU, Resources.MEMORY) : gpus) {
      most =
          Math.max(
              most,
              (double) info.requested().get(name) / (double) Math.max(1, allocatable.get(name)));
    }
    return most;
  }
}
