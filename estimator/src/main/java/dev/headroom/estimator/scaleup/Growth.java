package dev.headroom.estimator.scaleup;

import dev.headroom.core.Labels;
import dev.headroom.core.Pod;
import dev.headroom.estimator.StopReason;
import dev.headroom.estimator.internal.Budget;
import dev.headroom.estimator.internal.Copies;
import dev.headroom.estimator.internal.PackingAttempt;
import dev.headroom.estimator.internal.Simulation;
import dev.headroom.estimator.replicas.ReplicaEstimate;
import dev.headroom.estimator.replicas.ReplicaEstimator;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Grows the groups that could take a pod as far as they go, and counts its copies. */
final class Growth {
  private final Inventory inventory;
  private final Allowance allowance;
  private final PackingAttempt packing;

  private Growth(Inventory inventory, PackingAttempt packing) {
    this.inventory = inventory;
    this.allowance = inventory.allowanceAfter(List.of());
    this.packing = packing;
  }

  static GrownReplicas count(Inventory inventory, Pod pod) {
    Simulation simulation = inventory.simulation();
    Pod replica = Copies.replicasOf(pod).get(0);
    int[] copies;
    try (Ceilings ceilings = new Ceilings(inventory)) {
      copies = ceilings.onNewNodes(simulation.prepare(replica));
    }
    List<Pool> useful =
        inventory.pools().stream().filter(pool -> copies[pool.index()] > 0).toList();
    try (PackingAttempt packing = new PackingAttempt(simulation, new int[0])) {
      Growth growth = new Growth(inventory, packing);
      List<Pool> bestFirst =
          useful.stream()
              .sorted(
                  Comparator.comparingDouble(pool -> growth.burden(pool) / copies[pool.index()]))
              .toList();
      growth.grow(bestFirst, Waiting.spreadKeys(pod));
      ReplicaEstimator estimator =
          new ReplicaEstimator(simulation.checker(), simulation.budget().limits());
      return growth.result(useful, estimator.estimate(simulation.snapshot(), pod));
    }
  }

  /** Returns the largest share of a shared limit that one node takes. */
  private double burden(Pool pool) {
    return allowance.shared().stream()
        .mapToDouble(limit -> limit.usePerNode().applyAsLong(pool) / (limit.amount() + 1.0))
        .max()
        .orElse(0);
  }

  /** Domains take turns, so that none uses up a limit that they share. */
  private void grow(List<Pool> bestFirst, List<String> spreadKeys) {
    Map<Labels, Deque<Pool>> byDomain = new LinkedHashMap<>();
    for (Pool pool : bestFirst) {
      byDomain
          .computeIfAbsent(pool.labels().only(spreadKeys::contains), unused -> new ArrayDeque<>())
          .add(pool);
    }
    Deque<Deque<Pool>> turns = new ArrayDeque<>(byDomain.values());
    while (!turns.isEmpty() && !inventory.simulation().budget().isSpent()) {
      Deque<Pool> domain = turns.removeFirst();
      while (!domain.isEmpty() && allowance.room(domain.getFirst()) == 0) {
        domain.removeFirst();
      }
      if (!domain.isEmpty()) {
        packing.open(domain.getFirst().blueprint());
        allowance.charge(domain.getFirst());
        turns.addLast(domain);
      }
    }
  }

  private GrownReplicas result(List<Pool> useful, ReplicaEstimate estimate) {
    Allowance used =
        inventory.allowanceAfter(
            packing.opened().stream()
                .filter(n -> estimate.nodes().containsKey(n.node().name()))
                .toList());
    Set<ReachedLimit> limits = new LinkedHashSet<>();
    for (Pool pool : useful) {
      if (estimate.stoppedBy().isEmpty()
          && estimate.quota().isEmpty()
          && used.opened(pool) == allowance.opened(pool)) {
        limits.addAll(allowance.reached(pool));
      }
    }
    Budget budget = inventory.simulation().budget();
    Optional<StopReason> stop = budget.stoppedBy().or(estimate::stoppedBy);
    stop.ifPresent(reason -> limits.add(ReachedLimit.of(reason, budget.limits())));
    if (stop.isEmpty()
        && limits.contains(ReachedLimit.of(StopReason.NODE_LIMIT, budget.limits()))) {
      stop = Optional.of(StopReason.NODE_LIMIT);
    }
    List<String> warnings =
        Stream.concat(inventory.warnings().stream(), estimate.warnings().stream()).toList();
    return new GrownReplicas(
        new ReplicaEstimate(
            estimate.replicas(),
            estimate.nodes(),
            estimate.reasons(),
            estimate.quota(),
            stop,
            warnings),
        inventory.pools().stream().map(pool -> pool.grownBy(used.opened(pool))).toList(),
        List.copyOf(limits));
  }
}
