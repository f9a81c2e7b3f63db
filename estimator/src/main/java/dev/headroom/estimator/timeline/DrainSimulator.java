package dev.headroom.estimator.timeline;

import dev.headroom.estimator.Limits;
import dev.headroom.estimator.internal.scheduling.Deadline;
import dev.headroom.estimator.internal.scheduling.Simulation;
import dev.headroom.estimator.timeline.internal.Drains;
import dev.headroom.estimator.timeline.internal.Playouts;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.snapshot.ClusterSnapshot;

/**
 * Simulates {@code kubectl drain --ignore-daemonsets --delete-emptydir-data}, and node pool
 * upgrades. Pods are evicted as their budgets allow, their controllers replace them, and a
 * replacement that runs refills its budget.
 *
 * <p>Immutable and thread-safe; no method changes the snapshot. The cost is one pass over the
 * cluster's pods, and a scheduling cycle for each eviction. A small drain is played in up to 32
 * {@link Orders}, and an upgrade again for each step of a binary search for the least surge.
 */
public final class DrainSimulator {
  private final PredicateChecker checker;
  private final Limits limits;

  /** Makes a simulator with no limit on time. */
  public DrainSimulator(PredicateChecker checker) {
    this(checker, Limits.DEFAULT);
  }

  /** Makes a simulator that stops, and says so, when time is up. */
  public DrainSimulator(PredicateChecker checker, Limits limits) {
    this.checker = checker.preempting();
    this.limits = limits;
  }

  /**
   * Returns what comes of a request.
   *
   * @throws IllegalArgumentException if no node matches, since draining none would prove nothing
   */
  public DrainResult simulate(ClusterSnapshot snapshot, DrainRequest request) {
    try (Simulation simulation = new Simulation(snapshot, checker, new Deadline(limits))) {
      return new Drains(new Playouts(simulation, request.pendingPods()), request).result();
    }
  }
}
