package dev.headroom.estimator.replicas;

import dev.headroom.core.Pod;
import dev.headroom.estimator.Limits;
import dev.headroom.estimator.StopReason;
import dev.headroom.estimator.internal.Budget;
import dev.headroom.estimator.internal.Copies;
import dev.headroom.estimator.internal.QuotaCap;
import dev.headroom.estimator.internal.Simulation;
import dev.headroom.estimator.quota.Quotas;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.snapshot.ClusterSnapshot;
import java.util.List;

/**
 * Counts the copies of a pod that fit under all filters and quotas, as if each were put on the
 * first node that takes it.
 *
 * <p>Immutable and thread-safe. A count is O(nodes) arithmetic where at most one rule ties nodes
 * together, such as one spread constraint. Otherwise copies are placed step by step, and the count
 * stops with {@link StopReason#REPLICA_LIMIT} after {@value Copies#MAX_STEPS} steps.
 */
public final class ReplicaEstimator {
  private final PredicateChecker checker;
  private final Limits limits;

  /** Makes an estimator with the default limits. */
  public ReplicaEstimator(PredicateChecker checker) {
    this(checker, Limits.DEFAULT);
  }

  /** Makes an estimator that stops at limits on replicas and time. */
  public ReplicaEstimator(PredicateChecker checker, Limits limits) {
    this.checker = checker;
    this.limits = limits;
  }

  /** Returns the number alone, which is several times cheaper than {@link #estimate}. */
  public ReplicaCount count(ClusterSnapshot snapshot, Pod pod) {
    QuotaCap quota = new QuotaCap(Quotas.limit(snapshot, pod));
    try (Simulation simulation = new Simulation(snapshot, checker, new Budget(limits))) {
      Copies copies = Copies.count(simulation, pod, quota.most(limits));
      return new ReplicaCount(copies.total(), quota.cutShort(copies.total(), copies.stoppedBy()));
    }
  }

  /** Returns the number, the nodes, and why no more fit. */
  public ReplicaEstimate estimate(ClusterSnapshot snapshot, Pod pod) {
    QuotaCap quota = new QuotaCap(Quotas.limit(snapshot, pod));
    try (Simulation simulation = new Simulation(snapshot, checker, new Budget(limits))) {
      Copies copies = Copies.count(simulation, pod, quota.most(limits));
      return new ReplicaEstimate(
          copies.total(),
          copies.byNode(),
          copies.reasonsAgainstNext(),
          quota.reachedBy(copies.total()),
          quota.cutShort(copies.total(), copies.stoppedBy()),
          List.copyOf(checker.warnings(pod)));
    }
  }
}
