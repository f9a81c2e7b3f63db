package dev.headroom.estimator.fleet;

import dev.headroom.core.Owner;
import dev.headroom.core.Pod;
import dev.headroom.core.Workload;
import dev.headroom.estimator.Limits;
import dev.headroom.estimator.internal.counting.QuotaCap;
import dev.headroom.estimator.internal.counting.ReplicaCounter;
import dev.headroom.estimator.internal.counting.SetCounter;
import dev.headroom.estimator.internal.eviction.Departures;
import dev.headroom.estimator.internal.scheduling.Deadline;
import dev.headroom.estimator.internal.scheduling.Simulation;
import dev.headroom.estimator.quota.QuotaLimit;
import dev.headroom.estimator.quota.Quotas;
import dev.headroom.estimator.replicas.ReplicaEstimator;
import dev.headroom.estimator.sets.SetEstimator;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.snapshot.ClusterSnapshot;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import java.util.function.ToIntBiFunction;

/**
 * Answers from a cluster's full state, under every filter and quota. Assumed workloads are placed
 * first, as far as they fit.
 *
 * <p>Immutable and thread-safe. Each call sees the mirror's latest published state, and costs what
 * {@link ReplicaEstimator#count} or {@link SetEstimator} does. Out of time, it throws an {@link
 * EstimateException} caused by a {@link TimeoutException}.
 */
public final class AccurateEstimator implements CapacityEstimator {
  private final ClusterMirror cluster;
  private final PredicateChecker checker;
  private final InstantSource clock;
  private final boolean quotas;
  private final boolean assumes;

  private AccurateEstimator(
      ClusterMirror cluster,
      PredicateChecker checker,
      InstantSource clock,
      boolean quotas,
      boolean assumes) {
    this.cluster = cluster;
    this.checker = checker;
    this.clock = clock;
    this.quotas = quotas;
    this.assumes = assumes;
  }

  /** Returns an estimator with the default profile and the system's clock. */
  public static AccurateEstimator of(ClusterMirror cluster) {
    return of(cluster, PredicateChecker.standard(), InstantSource.system());
  }

  /**
   * Returns an estimator with a checker's plugins.
   *
   * @param clock tells how long pods have been unschedulable
   */
  public static AccurateEstimator of(
      ClusterMirror cluster, PredicateChecker checker, InstantSource clock) {
    return new AccurateEstimator(cluster, checker, clock, true, true);
  }

  /** Returns an estimator that leaves ResourceQuotas out. */
  public AccurateEstimator ignoringQuotas() {
    return new AccurateEstimator(cluster, checker, clock, false, assumes);
  }

  /** Returns an estimator that leaves assumed workloads out. */
  public AccurateEstimator ignoringAssumed() {
    return new AccurateEstimator(cluster, checker, clock, quotas, false);
  }

  /** Returns what the checker's plugins miss in the published state, such as metrics. */
  public List<String> warnings() {
    return cluster.ask(state -> checker.warnings(state.snapshot()));
  }

  @Override
  public int maxReplicas(Pod pod, List<Workload> assumed, Duration timeLeft) {
    return count(
        List.of(Workload.of(pod, 1)),
        assumed,
        timeLeft,
        (simulation, most) -> ReplicaCounter.count(simulation, pod, most).total());
  }

  @Override
  public int maxSets(List<Workload> components, List<Workload> assumed, Duration timeLeft) {
    return count(
        components,
        assumed,
        timeLeft,
        (simulation, most) -> SetCounter.count(simulation, components, most).total());
  }

  @Override
  public int unschedulableReplicas(
      String namespace, Owner workload, Duration threshold, Duration timeLeft) {

    Instant now = clock.instant();
    int count = 0;
    for (Pod pod :
        cluster.ask(
            state ->
                WorkloadPods.pending(state.snapshot(), state.pending(), namespace, workload))) {
      Instant since = pod.status().unschedulableSince();
      if (since != null
          && since.isBefore(now)
          && Duration.between(since, now).compareTo(threshold) > 0) {
        count++;
      }
    }
    return count;
  }

  private int count(
      List<Workload> set,
      List<Workload> assumed,
      Duration timeLeft,
      ToIntBiFunction<Simulation, Integer> counter) {
    List<Workload> inFlight = assumes ? assumed : List.of();
    // The caller's clock may stand still, and a deadline must not.
    Deadline deadline =
        new Deadline(
            Limits.DEFAULT.withMaxTime(
                timeLeft.isNegative() ? Duration.ZERO : timeLeft, InstantSource.system()));
    int count =
        cluster.ask(
            state -> {
              ClusterSnapshot snapshot = state.snapshot();
              if (deadline.isSpent() || snapshot.nodeCount() == 0) {
                return 0;
              }
              Optional<QuotaLimit> quota =
                  quotas ? Quotas.limit(snapshot, set, inFlight) : Optional.empty();
              try (Simulation simulation = new Simulation(snapshot, checker, deadline)) {
                Departures.settle(simulation);
                simulation.allowPreemption();
                SetCounter.placeWhatFits(simulation, inFlight);
                return counter.applyAsInt(simulation, new QuotaCap(quota).most(deadline.limits()));
              }
            });
    if (deadline.ranOut()) {
      throw new EstimateException("no answer in time", new TimeoutException());
    }
    return count;
  }
}
