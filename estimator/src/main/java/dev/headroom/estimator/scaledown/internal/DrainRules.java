package dev.headroom.estimator.scaledown.internal;

import dev.headroom.core.DisruptionBudget;
import dev.headroom.core.Durations;
import dev.headroom.core.Node;
import dev.headroom.core.NodeGroup;
import dev.headroom.core.Owner;
import dev.headroom.core.Pod;
import dev.headroom.core.ResourceSlice;
import dev.headroom.core.Resources;
import dev.headroom.estimator.internal.DisruptionBudgetIndex;
import dev.headroom.estimator.internal.Gpus;
import dev.headroom.estimator.internal.lifecycle.NodeDevices;
import dev.headroom.estimator.internal.lifecycle.NodeLifecycle;
import dev.headroom.estimator.internal.lifecycle.PodLifecycle;
import dev.headroom.estimator.scaledown.ScaleDownPlan.Blocked;
import dev.headroom.estimator.scaledown.ScaleDownPlan.Cause;
import dev.headroom.estimator.scaledown.ScaleDownRequest;
import dev.headroom.predicates.internal.contract.DeviceSupport;
import dev.headroom.snapshot.NodeInfo;
import dev.headroom.snapshot.internal.index.Indexes;
import dev.headroom.snapshot.internal.nodes.NodeState;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What keeps a node whatever room there is elsewhere: Cluster Autoscaler's rules, and Karpenter's
 * annotation.
 */
public final class DrainRules {
  private static final String SCALE_DOWN_DISABLED =
      "cluster-autoscaler.kubernetes.io/scale-down-disabled";
  private static final String SAFE_TO_EVICT = "cluster-autoscaler.kubernetes.io/safe-to-evict";
  private static final String SAFE_LOCAL_VOLUMES =
      "cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes";
  private static final String DO_NOT_DISRUPT = "karpenter.sh/do-not-disrupt";
  private static final Set<String> BUILT_IN_CONTROLLERS =
      Set.of("ReplicationController", "ReplicaSet", "StatefulSet", "Job");

  private final ScaleDownRequest request;
  private final DisruptionBudgetIndex budgets;
  private final Indexes cluster;

  public DrainRules(ScaleDownRequest request, DisruptionBudgetIndex budgets, Indexes cluster) {
    this.cluster = cluster;
    this.request = request;
    this.budgets = budgets;
  }

  public static Blocked atMinimum(String node, NodeGroup group) {
    return new Blocked(
        node,
        Cause.GROUP_MINIMUM,
        "node group " + group.name() + " must keep its minimum size of " + group.minSize());
  }

  public @Nullable Blocked check(NodeInfo info, @Nullable NodeGroup group) {
    Node node = info.node();
    if (!request.candidates().matches(node.labels())) {
      return new Blocked(node.name(), Cause.NOT_A_CANDIDATE, "it does not match the selector");
    }
    if (NodeLifecycle.isControlPlane(node)
        || info.pods().stream().anyMatch(DrainRules::runsControlPlane)) {
      return new Blocked(node.name(), Cause.NOT_A_WORKER, "it is a control plane node");
    }
    if (NodeLifecycle.isVirtual(node)) {
      return new Blocked(node.name(), Cause.NOT_A_WORKER, "it is a virtual node");
    }
    if (NodeLifecycle.isStarting(
            node, group == null ? Resources.NONE : group.template().allocatable(), request.now())
        || (group != null && NodeDevices.areAwaited(node, group.template(), request.now()))) {
      return new Blocked(node.name(), Cause.STARTING, "it has not finished starting", true);
    }
    for (String annotation : List.of(SCALE_DOWN_DISABLED, DO_NOT_DISRUPT)) {
      if ("true".equals(node.annotations().get(annotation))) {
        return new Blocked(node.name(), Cause.ANNOTATION, "it is annotated " + annotation);
      }
    }
    if (request.utilizationThreshold() <= 1
        && utilization(info) >= request.utilizationThreshold()) {
      return new Blocked(
          node.name(),
          Cause.NOT_A_CANDIDATE,
          "its utilization of %s%% is not below the threshold of %s%%"
              .formatted(
                  Math.round(100 * utilization(info)),
                  Math.round(100 * request.utilizationThreshold())));
    }
    for (Pod pod : info.pods()) {
      Blocked blocked = check(node.name(), pod);
      if (blocked != null) {
        return blocked;
      }
    }
    return null;
  }

  /** Returns what keeps one pod from being evicted, whatever its budget allows. */
  public @Nullable Blocked check(String node, Pod pod) {
    String protection = pod.status().terminating() ? null : pod.annotations().get(DO_NOT_DISRUPT);
    if (protection != null && (protection.equals("true") || isStillProtected(pod, protection))) {
      boolean forAWhile = !protection.equals("true");
      return new Blocked(
          node,
          Cause.ANNOTATION,
          "pod "
              + pod.id()
              + " is annotated "
              + DO_NOT_DISRUPT
              + (forAWhile ? " for its first " + protection : ""),
          forAWhile);
    }
    String safeToEvict = pod.annotations().getOrDefault(SAFE_TO_EVICT, "");
    if (PodLifecycle.staysBehind(pod)) {
      return null;
    }
    List<DisruptionBudget> covering = budgets.covering(pod);
    if (covering.size() > 1 && !PodLifecycle.isStarting(pod)) {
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

  private static boolean runsControlPlane(Pod pod) {
    return pod.isMirror()
        && Set.of("kube-apiserver", "etcd").contains(pod.labels().getOrDefault("component", ""));
  }

  /** As in Karpenter, a period that has not begun protects, and a value that is none does not. */
  private boolean isStillProtected(Pod pod, String period) {
    try {
      Duration length = Durations.parse(period);
      Instant started = pod.status().startedAt();
      Instant now = request.now();
      return !length.isZero()
          && (started == null || now == null || now.isBefore(started.plus(length)));
    } catch (IllegalArgumentException notAPeriod) {
      return false;
    }
  }

  private @Nullable String objectionToEvicting(Pod pod, boolean hasBudget) {
    Owner controller = pod.controller();
    if (controller == null) {
      return "has no controller to make it anew";
    }
    if (request.skipNodesWithCustomControllerPods()
        && !BUILT_IN_CONTROLLERS.contains(controller.kind())) {
      return "has a custom controller, " + controller;
    }
    if (request.skipNodesWithSystemPods() && pod.namespace().equals("kube-system") && !hasBudget) {
      return "is in kube-system and has no disruption budget";
    }
    if (request.skipNodesWithLocalStorage()) {
      for (String volume : pod.spec().localVolumes()) {
        if (!Arrays.asList(pod.annotations().getOrDefault(SAFE_LOCAL_VOLUMES, "").split(",", -1))
            .contains(volume)) {
          return "has local storage, in its volume " + volume;
        }
      }
    }
    return null;
  }

  private double utilization(NodeInfo info) {
    DeviceSupport devices =
        cluster.objects().list(ResourceSlice.class).isEmpty() ? null : DeviceSupport.find();
    return (devices == null
            ? OptionalDouble.empty()
            : devices.utilization((NodeState) info, cluster))
        .orElseGet(() -> requestedShare(info));
  }

  private static double requestedShare(NodeInfo info) {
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
