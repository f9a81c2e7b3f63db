package dev.headroom.estimator.replicas;

import dev.headroom.core.GangMember;
import dev.headroom.core.Pod;
import dev.headroom.estimator.Limits;
import dev.headroom.estimator.StopReason;
import dev.headroom.estimator.internal.counting.MemberCounter;
import dev.headroom.estimator.internal.counting.QuotaCap;
import dev.headroom.estimator.internal.counting.ReplicaCounter;
import dev.headroom.estimator.internal.eviction.Departures;
import dev.headroom.estimator.internal.scheduling.Deadline;
import dev.headroom.estimator.internal.scheduling.Simulation;
import dev.headroom.estimator.internal.scheduling.Workers;
import dev.headroom.estimator.quota.Quotas;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.snapshot.ClusterSnapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.Function;

/**
 * Counts the copies of a pod that fit under all filters and quotas, as if each were put on the
 * first node that takes it. Under pod affinity, the first copy goes where the most can follow.
 * Nodes that are being deleted take none, and their pods are placed first. Copies of a {@link
 * GangMember} count only where enough of them fit together.
 *
 * <p>Immutable and thread-safe. A count is O(nodes) arithmetic where at most one rule ties nodes
 * together, such as one spread constraint. Otherwise copies are placed step by step, and the count
 * stops with {@link StopReason#REPLICA_LIMIT} after {@value ReplicaCounter#MAX_STEPS} steps.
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
    if (GangMember.of(pod) != null) {
      ReplicaEstimate members = estimate(snapshot, pod);
      return new ReplicaCount(members.replicas(), members.stoppedBy());
    }
    QuotaCap quota = new QuotaCap(Quotas.limit(snapshot, pod));
    try (Simulation simulation = new Simulation(snapshot, checker, new Deadline(limits))) {
      Departures.settle(simulation);
      simulation.allowPreemption();
      ReplicaCounter copies = ReplicaCounter.count(simulation, pod, quota.most(limits));
      return new ReplicaCount(copies.total(), quota.cutShort(copies.total(), copies.stoppedBy()));
    }
  }

  /** Returns the number, the nodes, and why no more fit. */
  public ReplicaEstimate estimate(ClusterSnapshot snapshot, Pod pod) {
    try (Simulation simulation = new Simulation(snapshot, checker, new Deadline(limits))) {
      return MemberCounter.estimate(simulation, pod);
    }
  }

  /**
   * Returns {@link #estimate} for each of some pods, taken alone, within one time limit. The caller
   * shares the work with the executor's threads, each on a branch, with the same result as alone.
   * Plugins must then be thread-safe.
   */
  public List<ReplicaEstimate> estimateEach(
      ClusterSnapshot snapshot, List<Pod> pods, Executor executor) {
    List<Function<Simulation, ReplicaEstimate>> tasks = new ArrayList<>();
    pods.forEach(pod -> tasks.add(own -> MemberCounter.alone(own, pod)));
    try (Simulation simulation = new Simulation(snapshot, checker, new Deadline(limits))) {
      return new Workers(executor).run(simulation, tasks);
    }
  }
}
