package dev.headroom.estimator.timeline;

import dev.headroom.estimator.Limits;
import dev.headroom.estimator.internal.scheduling.Deadline;
import dev.headroom.estimator.internal.scheduling.Simulation;
import dev.headroom.estimator.timeline.internal.Playouts;
import dev.headroom.estimator.timeline.internal.Rollouts;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.snapshot.ClusterSnapshot;

/**
 * Simulates applying manifests: the controllers replace pods by their strategies, quotas admit
 * them, and the scheduler places them by its scores and preempts for them.
 *
 * <p>Immutable and thread-safe; no method changes the snapshot. The cost is one pass over the
 * cluster's pods, and a scheduling cycle for each new pod. A small rollout is played in up to 32
 * {@link Orders}, and a stalled one again for each cure that is tried.
 */
public final class RolloutSimulator {
  private final PredicateChecker checker;
  private final Limits limits;

  /** Makes a simulator with no limit on time. */
  public RolloutSimulator(PredicateChecker checker) {
    this(checker, Limits.DEFAULT);
  }

  /** Makes a simulator that stops, and says so, when time is up. */
  public RolloutSimulator(PredicateChecker checker, Limits limits) {
    this.checker = checker.preempting();
    this.limits = limits;
  }

  /** Returns what comes of a request. */
  public RolloutResult simulate(ClusterSnapshot snapshot, RolloutRequest request) {
    try (Simulation simulation = new Simulation(snapshot, checker, new Deadline(limits))) {
      return new Rollouts(new Playouts(simulation, request.pendingPods()), request).result();
    }
  }
}
