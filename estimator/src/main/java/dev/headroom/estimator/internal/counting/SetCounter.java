package dev.headroom.estimator.internal.counting;

import dev.headroom.core.GangMember;
import dev.headroom.core.Pod;
import dev.headroom.core.Workload;
import dev.headroom.estimator.PodGroup;
import dev.headroom.estimator.Preemption;
import dev.headroom.estimator.StopReason;
import dev.headroom.estimator.internal.ResourceSum;
import dev.headroom.estimator.internal.scheduling.Backtracking;
import dev.headroom.estimator.internal.scheduling.FirstFit;
import dev.headroom.estimator.internal.scheduling.NodePicker;
import dev.headroom.estimator.internal.scheduling.NodeSource;
import dev.headroom.estimator.internal.scheduling.Scheduler;
import dev.headroom.estimator.internal.scheduling.SchedulingCycle;
import dev.headroom.estimator.internal.scheduling.Simulation;
import dev.headroom.predicates.internal.contract.Reads;
import dev.headroom.predicates.internal.framework.PodCheck;
import dev.headroom.snapshot.Fork;
import dev.headroom.snapshot.internal.nodes.NodeState;
import dev.headroom.snapshot.internal.state.DeltaState;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Places whole sets of workloads in a simulation, one set after another, until one fails.
 *
 * <p>Each component keeps its own {@link SchedulingCycle} across sets, so no node is tried twice in
 * vain. Where only resources and node rules apply, the nodes that took a set take the following
 * ones until one of them is full, so those sets are placed in one step.
 */
public final class SetCounter {
  /** A first set of more pods than this is not searched for. */
  private static final int MAX_FIRST_SET = 10_000;

  private final class Component {
    final Workload workload;
    final List<Pod> supply;
    SchedulingCycle fit;
    int placed;
    int lastSlot;

    Component(Workload workload) {
      this.workload = workload;
      this.placed = total * workload.replicas();
      this.supply = ReplicaCounter.replicasOf(workload.template());
      this.fit = start();
    }

    SchedulingCycle start() {
      return new SchedulingCycle(
              simulation,
              supply,
              placed,
              supply.size(),
              (check, first, count, node) -> {
                placed += count;
                lastSlot = node.slot();
              })
          .among(picker, NodePicker.EVERY_SLOT);
    }

    /** Returns whether the component now has the pods of so many sets. */
    boolean fillTo(int sets) {
      fit.clusterChanged();
      if (fit.check().reads(Reads.PODS)) {
        // The other components' pods may have lifted a refusal.
        fit = start();
      }
      int wanted = sets * workload.replicas();
      while (placed < wanted && steps < ReplicaCounter.MAX_STEPS && fit.step(wanted - placed)) {
        steps++;
      }
      return placed == wanted;
    }
  }

  private final Simulation simulation;
  private final FirstFit picker;
  private final List<Component> components = new ArrayList<>();
  private final int given;
  private int total;
  private int steps;
  private @Nullable Component blocked;

  private Map<String, Integer> reasons = Map.of();

  /** How many of the simulation's preemptions the whole sets have made. */
  private int preempted;

  private List<Preemption> preemptions = List.of();

  /** Starts after some sets that are in the simulation already. */
  private SetCounter(Simulation simulation, int placedSets) {
    this.given = placedSets;
    this.preempted = simulation.preempted().size();
    this.total = placedSets;
    this.simulation = simulation;
    this.picker = new FirstFit(simulation, simulation.slots());
  }

  /** Counts up to {@code most} sets, and leaves the simulation as it was. */
  public static SetCounter count(Simulation simulation, List<Workload> workloads, int most) {
    List<Workload> set = workloads.stream().filter(workload -> workload.replicas() > 0).toList();
    simulation.expect(set);
    if (set.stream().anyMatch(workload -> GangMember.of(workload.template()) != null)) {
      return withGangs(simulation, set, most);
    }
    long podsPerSet = set.stream().mapToLong(Workload::replicas).sum();
    Backtracking.Effort effort = new Backtracking.Effort();
    SetCounter best = firstFit(simulation, set, 0, most);
    while (best.blocked != null
        && podsPerSet * (best.total + 1L)
            <= (best.total == 0 ? MAX_FIRST_SET : Backtracking.SMALL_SET)) {
      int sets = best.total + 1;
      List<PodGroup> pods =
          set.stream()
              .map(
                  each ->
                      PodGroup.ofAlike(
                          ReplicaCounter.replicasOf(each.template())
                              .subList(0, sets * each.replicas())))
              .toList();
      try (Scheduler scheduler = Scheduler.firstFit(simulation, simulation.slots())) {
        if (!new Backtracking(scheduler, NodeSource.NONE, effort).placeAll(pods)) {
          break;
        }
        best = firstFit(simulation, set, sets, most);
      }
    }
    return best;
  }

  private static SetCounter withGangs(Simulation simulation, List<Workload> set, int most) {
    try (Scheduler scheduler = Scheduler.firstFit(simulation, simulation.slots())) {
      GangCounter gangs = GangCounter.ofSets(scheduler, set, most);
      SetCounter sets = new SetCounter(simulation, gangs.total());
      gangs.blocked().ifPresent(workload -> sets.blocked = sets.add(workload));
      sets.reasons = gangs.reasons();
      sets.preemptions = List.copyOf(simulation.preempted());
      return sets;
    }
  }

  private static SetCounter firstFit(
      Simulation simulation, List<Workload> set, int placedSets, int most) {
    try (Fork unused = simulation.snapshot().openFork()) {
      SetCounter sets = new SetCounter(simulation, placedSets);
      set.forEach(sets::add);
      sets.placeUpTo(
          set.stream()
              .mapToInt(each -> Integer.MAX_VALUE / each.replicas())
              .reduce(most, Math::min));
      sets.preemptions = List.copyOf(simulation.preempted().subList(0, sets.preempted));
      Component blocked = sets.blocked;
      if (blocked != null) {
        sets.reasons =
            simulation.reasons(
                blocked.supply.get(blocked.placed), simulation.state().occupiedSlots());
      }
      return sets;
    }
  }

  /** Places as many replicas of each workload as fit. */
  public static void placeWhatFits(Simulation simulation, List<Workload> workloads) {
    if (!workloads.isEmpty()) {
      simulation.expect(workloads);
      SetCounter sets = new SetCounter(simulation, 0);
      for (Workload workload : workloads) {
        Pod pod = workload.template();
        sets.add(Workload.of(pod.named(pod.name() + "-assumed"), workload.replicas())).fillTo(1);
      }
    }
  }

  private Component add(Workload workload) {
    Component component = new Component(workload);
    components.add(component);
    return component;
  }

  private void placeUpTo(int most) {
    while (total < most) {
      int next = total + (int) Math.max(1, Math.min(most - total, sureToFit()));
      for (Component component : components) {
        if (!component.fillTo(next)) {
          blocked =
              steps < ReplicaCounter.MAX_STEPS && !simulation.deadline().ranOut()
                  ? component
                  : null;
          return;
        }
      }
      total = next;
      preempted = simulation.preempted().size();
    }
  }

  /** Returns how many sets are sure to go to the nodes on which the last one ended. */
  private long sureToFit() {
    DeltaState state = simulation.state();
    Map<Integer, ResourceSum> demands = new HashMap<>();
    for (Component component : components) {
      PodCheck check = component.fit.check();
      if (total == given
          || !check.isCurrent()
          || !check.isPlain()
          || simulation.tellsApart(check.pod())
          || check.isHeld(simulation.at(component.lastSlot))) {
        return 0;
      }
      demands
          .computeIfAbsent(component.lastSlot, slot -> new ResourceSum())
          .addPods(component.workload.template(), component.workload.replicas());
    }
    long sets = Long.MAX_VALUE;
    for (Map.Entry<Integer, ResourceSum> demand : demands.entrySet()) {
      NodeState node = simulation.at(demand.getKey());
      sets = Math.min(sets, demand.getValue().timesWithin(name -> state.free(name).on(node)));
    }
    return sets;
  }

  public int total() {
    return total;
  }

  public Optional<StopReason> stoppedBy() {
    if (blocked != null && !simulation.deadline().ranOut()) {
      return Optional.empty();
    }
    return Optional.of(
        simulation.deadline().ranOut() ? StopReason.TIME_LIMIT : StopReason.REPLICA_LIMIT);
  }

  public List<Preemption> preemptions() {
    return preemptions;
  }

  public Optional<Workload> blocked() {
    return Optional.ofNullable(blocked).map(component -> component.workload);
  }

  /** Returns how many nodes give each reason against the pod that found no node. */
  public Map<String, Integer> reasons() {
    return reasons;
  }
}
