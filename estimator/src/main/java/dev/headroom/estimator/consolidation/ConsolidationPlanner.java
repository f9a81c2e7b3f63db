package dev.headroom.estimator.consolidation;

import dev.headroom.estimator.Limits;
import dev.headroom.estimator.consolidation.internal.Consolidation;
import dev.headroom.estimator.internal.scheduling.Deadline;
import dev.headroom.estimator.internal.scheduling.Simulation;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.snapshot.ClusterSnapshot;

/**
 * Finds a cheaper fleet for a cluster's pods, and steps that reach it by deleting, merging and
 * replacing nodes. It is a heuristic: the plan's lower bound says how far from the best it can be.
 *
 * <p><b>Threading.</b> Immutable: one planner serves any number of threads, each with its own
 * snapshot, which is left as it was. An interrupt ends a plan with a {@link
 * java.util.concurrent.CancellationException}.
 *
 * <p><b>Cost.</b> A few scale-down plans of the cluster, and a bounded number of scale-up plans for
 * the pods of a few nodes each.
 */
public final class ConsolidationPlanner {
  private final PredicateChecker checker;
  private final Limits limits;

  /** Makes a planner with no limit on time. */
  public ConsolidationPlanner(PredicateChecker checker) {
    this(checker, Limits.DEFAULT);
  }

  /** Makes a planner that returns a partial plan when its time is up. */
  public ConsolidationPlanner(PredicateChecker checker, Limits limits) {
    this.checker = checker;
    this.limits = limits;
  }

  /**
   * Plans a consolidation. Disruption budgets are read from the snapshot's objects.
   *
   * @throws IllegalArgumentException if two groups have one name
   */
  public ConsolidationPlan plan(ClusterSnapshot snapshot, ConsolidationRequest request) {
    try (Simulation simulation = new Simulation(snapshot, checker, new Deadline(limits))) {
      return new Consolidation(simulation, request).plan();
    }
  }
}
