package dev.headroom.estimator.internal;

import dev.headroom.core.Pod;
import dev.headroom.core.Workload;
import dev.headroom.estimator.StopReason;
import dev.headroom.predicates.internal.ForeignRule;
import dev.headroom.predicates.internal.NodeRule;
import dev.headroom.predicates.internal.PodCheck;
import dev.headroom.predicates.internal.ResourceRule;
import dev.headroom.snapshot.internal.DeltaState;
import dev.headroom.snapshot.internal.NodeState;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Places whole sets of workloads in a simulation, one set after another, until one fails.
 *
 * <p>Each component keeps its own {@link FirstFit} across sets, so no node is tried twice in vain.
 * Where only resources and node rules apply, the nodes that took a set take the following ones
 * until one of them is full, so those sets are placed in one step.
 */
public final class WholeSets {
  private final class Component {
    final Workload workload;
    final List<Pod> supply;
    FirstFit fit;
    int placed;
    int lastSlot;

    Component(Workload workload) {
      this.workload = workload;
      this.supply = Copies.replicasOf(workload.template());
      this.fit = start();
    }

    FirstFit start() {
      return new FirstFit(
          simulation,
          candidates,
          supply.subList(placed, supply.size()),
          (first, count, position, node) -> {
            placed += count;
            lastSlot = node.slot();
          });
    }

    /** Returns whether the component now has the pods of so many sets. */
    boolean fillTo(int sets) {
      fit.clusterChanged();
      if (fit.check().rules().stream().anyMatch(ForeignRule.class::isInstance)) {
        // A plugin promises nothing about what other pods do to its refusals.
        fit = start();
      }
      int wanted = sets * workload.replicas();
      while (placed < wanted && steps < Copies.MAX_STEPS && fit.step(wanted - placed)) {
        steps++;
      }
      return placed == wanted;
    }
  }

  private final Simulation simulation;
  private final Candidates candidates;
  private final List<Component> components = new ArrayList<>();
  private int total;
  private int steps;
  private @Nullable Component blocked;

  private WholeSets(Simulation simulation) {
    this.simulation = simulation;
    this.candidates = new Candidates(simulation.state(), simulation.slots());
  }

  /** Places up to {@code most} sets, and leaves them and the failed one in the simulation. */
  public static WholeSets count(Simulation simulation, List<Workload> workloads, int most) {
    WholeSets sets = new WholeSets(simulation);
    int bound = most;
    for (Workload workload : workloads) {
      if (workload.replicas() > 0) {
        sets.add(workload);
        bound = Math.min(bound, Integer.MAX_VALUE / workload.replicas());
      }
    }
    sets.placeUpTo(bound);
    return sets;
  }

  /** Places as many replicas of each workload as fit. */
  public static void placeWhatFits(Simulation simulation, List<Workload> workloads) {
    if (!workloads.isEmpty()) {
      WholeSets sets = new WholeSets(simulation);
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
          blocked = steps < Copies.MAX_STEPS && !simulation.budget().ranOut() ? component : null;
          return;
        }
      }
      total = next;
    }
  }

  /** Returns how many sets are sure to go to the nodes on which the last one ended. */
  private long sureToFit() {
    DeltaState state = simulation.state();
    Map<Integer, Tally> demands = new HashMap<>();
    for (Component component : components) {
      PodCheck check = component.fit.check();
      if (total == 0 || !isPlain(check) || check.isHeld(simulation.at(component.lastSlot))) {
        return 0;
      }
      demands
          .computeIfAbsent(component.lastSlot, slot -> new Tally())
          .addPods(component.workload.template(), component.workload.replicas());
    }
    long sets = Long.MAX_VALUE;
    for (Map.Entry<Integer, Tally> demand : demands.entrySet()) {
      NodeState node = simulation.at(demand.getKey());
      sets = Math.min(sets, demand.getValue().timesWithin(name -> state.free(name).on(node)));
    }
    return sets;
  }

  private static boolean isPlain(PodCheck check) {
    return check.isCurrent()
        && check.rules().stream()
            .allMatch(rule -> rule instanceof NodeRule || rule instanceof ResourceRule);
  }

  public int total() {
    return total;
  }

  public Optional<StopReason> stoppedBy() {
    if (blocked != null) {
      return Optional.empty();
    }
    return Optional.of(
        simulation.budget().ranOut() ? StopReason.TIME_LIMIT : StopReason.REPLICA_LIMIT);
  }

  public Optional<Workload> blocked() {
    return Optional.ofNullable(blocked).map(component -> component.workload);
  }

  /** Returns how many nodes give each reason against the pod that found no node. */
  public Map<String, Integer> reasons() {
    return blocked == null
        ? Map.of()
        : simulation
            .reasons(blocked.supply.get(blocked.placed), simulation.state().occupiedSlots())
            .toMap();
  }
}
