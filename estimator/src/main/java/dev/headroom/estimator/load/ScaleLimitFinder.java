package dev.headroom.estimator.load;

import dev.headroom.core.Cluster;
import dev.headroom.estimator.Limits;
import dev.headroom.estimator.internal.scheduling.Deadline;
import dev.headroom.estimator.internal.scheduling.Simulation;
import dev.headroom.estimator.internal.workloads.RunningWorkload;
import dev.headroom.estimator.internal.workloads.RunningWorkloads;
import dev.headroom.estimator.quota.Quotas;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.snapshot.DeltaClusterSnapshot;
import java.util.List;

/**
 * Finds by what factor the running workloads can grow before a pod stays pending or a quota refuses
 * one. They grow at one pace, as under {@link Load.Builder#scale}, and each new pod goes where the
 * scheduler would put it. No node is added.
 *
 * <p>Immutable and thread-safe. O(pods + new pods × nodes).
 */
public final class ScaleLimitFinder {
  private final PredicateChecker checker;
  private final Limits limits;

  /** Makes a finder. The limits bound its time, and the pods that it adds. */
  public ScaleLimitFinder(PredicateChecker checker, Limits limits) {
    this.checker = checker;
    this.limits = limits;
  }

  /**
   * Answers a request.
   *
   * @throws IllegalArgumentException if its scope, or one of its patterns, has no workload
   */
  public ScaleLimit find(Cluster cluster, ScaleLimitRequest request) {
    Deadline deadline = new Deadline(limits);
    RunningWorkloads running = new RunningWorkloads(cluster);
    List<RunningWorkload> workloads = request.scope().select(running);
    try (Simulation simulation =
        new Simulation(DeltaClusterSnapshot.of(Quotas.withUsage(cluster)), checker, deadline)) {
      return new Ramp(simulation, cluster, workloads, running.doubts(List.of())).run(request);
    }
  }
}
