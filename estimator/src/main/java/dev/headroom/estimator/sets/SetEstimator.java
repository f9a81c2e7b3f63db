package dev.headroom.estimator.sets;

import dev.headroom.core.Workload;
import dev.headroom.estimator.Limits;
import dev.headroom.estimator.PodGroup;
import dev.headroom.estimator.StopReason;
import dev.headroom.estimator.internal.counting.QuotaCap;
import dev.headroom.estimator.internal.counting.SetCounter;
import dev.headroom.estimator.internal.eviction.Departures;
import dev.headroom.estimator.internal.scheduling.Deadline;
import dev.headroom.estimator.internal.scheduling.Simulation;
import dev.headroom.estimator.quota.Quotas;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.snapshot.ClusterSnapshot;
import java.util.ArrayList;
import java.util.List;

/**
 * Counts the whole sets of some workloads that fit under all filters and quotas. A set has all the
 * replicas of each workload. Sets are placed one after another, each in the given order, and each
 * pod on the first node that takes it. Where that fails on a few pods in all, or on the first set,
 * a bounded search looks for another way.
 *
 * <p>Immutable and thread-safe. A count is O(nodes × components) where only resources and node
 * rules apply, and otherwise O(pods placed); it stops with {@link StopReason#REPLICA_LIMIT} after
 * {@value dev.headroom.estimator.internal.counting.ReplicaCounter#MAX_STEPS} steps.
 */
public final class SetEstimator {
  private final PredicateChecker checker;
  private final Limits limits;

  /** Makes an estimator with the default limits. */
  public SetEstimator(PredicateChecker checker) {
    this(checker, Limits.DEFAULT);
  }

  /**
   * Makes an estimator that stops at a time, and counts at most {@link Limits#maxReplicas} sets.
   */
  public SetEstimator(PredicateChecker checker, Limits limits) {
    this.checker = checker;
    this.limits = limits;
  }

  /** Returns the number of sets, and why no more fit. The snapshot stays as it was. */
  public SetEstimate estimate(ClusterSnapshot snapshot, List<Workload> components) {
    QuotaCap quota = new QuotaCap(Quotas.limit(snapshot, components, List.of()));
    try (Simulation simulation = new Simulation(snapshot, checker, new Deadline(limits))) {
      List<String> warnings = new ArrayList<>(Departures.settle(simulation));
      warnings.addAll(simulation.warningsAbout(components.stream().map(PodGroup::of).toList()));
      simulation.allowPreemption();
      SetCounter sets = SetCounter.count(simulation, components, quota.most(limits));
      return new SetEstimate(
          sets.total(),
          sets.blocked(),
          sets.reasons(),
          quota.reachedBy(sets.total()),
          quota.cutShort(sets.total(), sets.stoppedBy()),
          List.copyOf(warnings),
          sets.preemptions());
    }
  }
}
