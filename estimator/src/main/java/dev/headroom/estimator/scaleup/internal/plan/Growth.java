package dev.headroom.estimator.scaleup.internal.plan;

import dev.headroom.core.Labels;
import dev.headroom.core.Pod;
import dev.headroom.estimator.StopReason;
import dev.headroom.estimator.internal.counting.MemberCounter;
import dev.headroom.estimator.internal.counting.ReplicaCounter;
import dev.headroom.estimator.internal.scheduling.Deadline;
import dev.headroom.estimator.internal.scheduling.NodeSource;
import dev.headroom.estimator.internal.scheduling.PodQueue;
import dev.headroom.estimator.internal.scheduling.Scheduler;
import dev.headroom.estimator.internal.scheduling.Simulation;
import dev.headroom.estimator.internal.scheduling.Workers;
import dev.headroom.estimator.replicas.ReplicaEstimate;
import dev.headroom.estimator.scaleup.GrownReplicas;
import dev.headroom.estimator.scaleup.ReachedLimit;
import dev.headroom.estimator.scaleup.ScaleUpRequest;
import dev.headroom.estimator.scaleup.internal.expansion.PendingPods;
import dev.headroom.estimator.scaleup.internal.supply.GrowableGroup;
import dev.headroom.estimator.scaleup.internal.supply.MaxCopiesPerNode;
import dev.headroom.estimator.scaleup.internal.supply.NodeSupply;
import dev.headroom.estimator.scaleup.internal.supply.RemainingGrowth;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Grows the groups that could take a pod as far as they go, and counts its copies. */
public final class Growth {
  private final NodeSupply supply;
  private final RemainingGrowth remaining;
  private final Scheduler scheduler;
  private final Map<String, GrowableGroup> poolByNode = new HashMap<>();

  private Growth(NodeSupply supply, Scheduler scheduler) {
    this.supply = supply;
    this.remaining = supply.remainingAfter(List.of());
    this.scheduler = scheduler;
  }

  /** Counts each pod alone. Those for which the groups grow in the same turns share one growth. */
  public static List<GrownReplicas> count(
      Simulation simulation, ScaleUpRequest request, List<Pod> pods, Workers workers) {
    if (simulation.deadline().isSpent()) {
      ReachedLimit late =
          RemainingGrowth.limitFor(StopReason.TIME_LIMIT, simulation.deadline().limits());
      return pods.stream()
          .map(
              pod ->
                  new GrownReplicas(
                      ReplicaCounter.estimate(simulation, pod), List.of(), List.of(late)))
          .toList();
    }
    NodeSupply supply = new NodeSupply(simulation, request);
    Map<List<List<Integer>>, List<Integer>> podsByTurns = new LinkedHashMap<>();
    try (MaxCopiesPerNode ceilings = new MaxCopiesPerNode(supply)) {
      for (int i = 0; i < pods.size(); i++) {
        Pod replica = ReplicaCounter.replicasOf(pods.get(i)).get(0);
        int[] copies = ceilings.onNewNodes(simulation.prepare(replica));
        podsByTurns
            .computeIfAbsent(turns(supply, replica, copies), unused -> new ArrayList<>())
            .add(i);
      }
    }
    GrownReplicas[] counted = new GrownReplicas[pods.size()];
    List<Function<Simulation, List<GrownReplicas>>> tasks = new ArrayList<>();
    podsByTurns.forEach(
        (turns, some) ->
            tasks.add(own -> count(own, supply, turns, some.stream().map(pods::get).toList())));
    Iterator<GrownReplicas> results =
        workers.run(simulation, tasks).stream().flatMap(List::stream).iterator();
    podsByTurns.values().forEach(some -> some.forEach(i -> counted[i] = results.next()));
    return List.of(counted);
  }

  private static List<GrownReplicas> count(
      Simulation simulation, NodeSupply supply, List<List<Integer>> turns, List<Pod> pods) {
    List<GrowableGroup> useful =
        turns.stream().flatMap(List::stream).sorted().map(supply.pools()::get).toList();
    // The indexes of the growth before this one would otherwise follow every new node.
    simulation.state().trim();
    try (Scheduler scheduler = Scheduler.firstFit(simulation, supply.slots())) {
      Growth growth = new Growth(supply, scheduler);
      growth.grow(turns);
      // The request has no pods, so these are those of the nodes that are leaving.
      scheduler.place(PodQueue.ofEach(supply.requestedPods()), NodeSource.NONE);
      return pods.stream()
          .map(pod -> growth.result(useful, MemberCounter.alone(simulation, pod)))
          .toList();
    }
  }

  /** Returns, for each domain that a pod spreads over, the groups that take it, the best first. */
  private static List<List<Integer>> turns(NodeSupply supply, Pod pod, int[] copies) {
    List<String> spreadKeys = PendingPods.spreadKeys(pod);
    Map<Labels, List<Integer>> byDomain = new LinkedHashMap<>();
    supply.pools().stream()
        .filter(pool -> copies[pool.index()] > 0)
        .sorted(Comparator.comparingDouble(pool -> burden(supply, pool) / copies[pool.index()]))
        .forEachOrdered(
            pool ->
                byDomain
                    .computeIfAbsent(
                        pool.labels().only(spreadKeys::contains), unused -> new ArrayList<>())
                    .add(pool.index()));
    return List.copyOf(byDomain.values());
  }

  /** Returns the largest share of a shared limit that one node takes. */
  private static double burden(NodeSupply supply, GrowableGroup pool) {
    return supply.sharedLimits().stream()
        .mapToDouble(limit -> limit.usePerNode().applyAsLong(pool) / (limit.amount() + 1.0))
        .max()
        .orElse(0);
  }

  /** Domains take turns, so that none uses up a limit that they share. */
  private void grow(List<List<Integer>> byDomain) {
    Deque<Deque<GrowableGroup>> turns = new ArrayDeque<>();
    byDomain.forEach(
        pools -> turns.add(new ArrayDeque<>(pools.stream().map(supply.pools()::get).toList())));
    while (!turns.isEmpty() && !supply.simulation().deadline().isSpent()) {
      Deque<GrowableGroup> domain = turns.removeFirst();
      while (!domain.isEmpty() && remaining.room(domain.getFirst()) == 0) {
        domain.removeFirst();
      }
      if (!domain.isEmpty()) {
        poolByNode.put(scheduler.open(domain.getFirst().blueprint()), domain.getFirst());
        remaining.charge(domain.getFirst());
        turns.addLast(domain);
      }
    }
  }

  private GrownReplicas result(List<GrowableGroup> useful, ReplicaEstimate estimate) {
    int[] taking = new int[supply.pools().size()];
    for (String node : estimate.nodes().keySet()) {
      GrowableGroup pool = poolByNode.get(node);
      if (pool != null) {
        taking[pool.index()]++;
      }
    }
    Set<ReachedLimit> limits = new LinkedHashSet<>();
    for (GrowableGroup pool : useful) {
      if (estimate.stoppedBy().isEmpty()
          && estimate.quota().isEmpty()
          && taking[pool.index()] == remaining.opened(pool)) {
        limits.addAll(remaining.reached(pool));
      }
    }
    Deadline deadline = supply.simulation().deadline();
    Optional<StopReason> stop = deadline.stoppedBy().or(estimate::stoppedBy);
    stop.ifPresent(reason -> limits.add(RemainingGrowth.limitFor(reason, deadline.limits())));
    if (stop.isEmpty()
        && limits.contains(RemainingGrowth.limitFor(StopReason.NODE_LIMIT, deadline.limits()))) {
      stop = Optional.of(StopReason.NODE_LIMIT);
    }
    List<String> warnings =
        Stream.concat(supply.warnings().stream(), estimate.warnings().stream()).toList();
    return new GrownReplicas(
        new ReplicaEstimate(
            estimate.replicas(),
            estimate.nodes(),
            estimate.reasons(),
            estimate.quota(),
            stop,
            warnings,
            estimate.preemptions()),
        supply.pools().stream().map(pool -> pool.grownBy(taking[pool.index()])).toList(),
        List.copyOf(limits));
  }
}
