package dev.headroom.estimator.load;

import dev.headroom.estimator.WorkloadId;
import dev.headroom.estimator.internal.workloads.RunningWorkload;
import dev.headroom.estimator.internal.workloads.RunningWorkloads;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Which workloads a factor applies to. Without patterns those are the Deployments, StatefulSets,
 * Argo Rollouts, bare ReplicaSets and ReplicationControllers, and whatever else has an autoscaler.
 *
 * @param patterns if there are any, a workload must match one; see {@link WorkloadId#matching}
 * @param exceptions it must match none of these
 * @param autoscaledOnly whether it must also have an HPA or a ScaledObject
 */
public record ScaleScope(List<String> patterns, List<String> exceptions, boolean autoscaledOnly) {
  /** Every workload that has a number of replicas. */
  public static final ScaleScope ALL = new ScaleScope(List.of(), List.of(), false);

  /**
   * Checks the patterns.
   *
   * @throws IllegalArgumentException if one is malformed
   */
  public ScaleScope {
    patterns = List.copyOf(patterns);
    exceptions = List.copyOf(exceptions);
    Stream.concat(patterns.stream(), exceptions.stream()).forEach(WorkloadId::matching);
  }

  /** Returns the workloads in this scope, which must be at least one. */
  List<RunningWorkload> select(RunningWorkloads running) {
    Set<RunningWorkload> excepted = new HashSet<>();
    exceptions().forEach(pattern -> excepted.addAll(running.named(pattern)));
    List<RunningWorkload> found =
        (patterns().isEmpty()
                ? running.all().stream().filter(RunningWorkloads::followsLoad)
                : patterns().stream()
                    .flatMap(pattern -> running.named(pattern).stream())
                    .distinct())
            .filter(each -> each.replicas > 0 && !excepted.contains(each))
            .filter(each -> each.autoscaler != null || !autoscaledOnly())
            .toList();
    if (found.isEmpty()) {
      throw new IllegalArgumentException(
          autoscaledOnly()
              ? "no running workload in scope has an autoscaler"
              : "no running Deployment, StatefulSet or the like is in scope");
    }
    return found;
  }
}
