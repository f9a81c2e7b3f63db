package dev.headroom.estimator.scaleup.internal.plan;

import dev.headroom.core.Pod;
import dev.headroom.estimator.PodGroup;
import dev.headroom.estimator.internal.eviction.Evictions;
import dev.headroom.estimator.internal.lifecycle.PodLifecycle;
import dev.headroom.estimator.internal.scheduling.Packed;
import dev.headroom.estimator.internal.scheduling.PodRuns;
import dev.headroom.estimator.internal.scheduling.Simulation;
import dev.headroom.predicates.internal.framework.Profile;
import dev.headroom.snapshot.internal.nodes.NodeState;
import dev.headroom.snapshot.internal.nodes.PodRun;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The running pods below the priority cutoff. As in Cluster Autoscaler their room counts as free,
 * since the scheduler preempts them, and no node is bought for them afterwards.
 */
public final class Expendables {
  private final Map<String, List<Pod>> byNode = new LinkedHashMap<>();
  private final @Nullable Pod patient;

  /** Takes them off their nodes, unless one of the pods to plan for would not preempt. O(pods). */
  public Expendables(Simulation simulation, int cutoff, List<PodGroup> toPlan) {
    // The pod of a DaemonSet or a kubelet has no other node to go to.
    Predicate<Pod> expendable =
        pod -> pod.spec().priority() < cutoff && !PodLifecycle.isDaemon(pod) && !pod.isMirror();
    Profile profile = Profile.of(simulation.checker());
    patient =
        toPlan.stream()
            .map(group -> group.pods().get(0))
            .filter(pod -> !pod.spec().preempts() || !profile.hasPreemption(pod))
            .findFirst()
            .orElse(null);
    if (cutoff == Integer.MIN_VALUE || toPlan.isEmpty()) {
      return;
    }
    for (NodeState node : List.copyOf(simulation.state().nodes())) {
      PodRun run = node.newest();
      while (run != null && !expendable.test(run.pod())) {
        run = run.older();
      }
      if (run != null) {
        byNode.put(node.name(), node.pods().stream().filter(expendable).toList());
        if (patient == null) {
          Evictions.evict(simulation, node.slot(), expendable);
        }
      }
    }
  }

  /** Says what a plan assumes of them, if that can matter to it. */
  public List<String> warnings(Packed plan) {
    if (byNode.isEmpty()) {
      return List.of();
    }
    if (patient != null) {
      return List.of(
          patient.id()
              + " never preempts, so the running pods below the priority cutoff keep their room");
    }
    List<Pod> exposed =
        plan.placements().slices().stream()
            .map(PodRuns.Slice::tag)
            .distinct()
            .flatMap(node -> byNode.getOrDefault(node, List.of()).stream())
            .toList();
    if (exposed.isEmpty()) {
      return List.of();
    }
    return List.of(
        exposed.get(0).id()
            + (exposed.size() == 1
                ? " is"
                : " and " + (exposed.size() - 1) + " more running pods are")
            + " below the priority cutoff and may be preempted: the plan counts that room as free");
  }
}
