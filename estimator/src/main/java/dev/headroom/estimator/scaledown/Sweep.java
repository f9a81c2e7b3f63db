package dev.headroom.estimator.scaledown;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.DisruptionBudget;
import dev.headroom.core.NodeGroup;
import dev.headroom.core.Pod;
import dev.headroom.estimator.Placement;
import dev.headroom.estimator.internal.Simulation;
import dev.headroom.estimator.scaledown.ScaleDownPlan.Blocked;
import dev.headroom.estimator.scaledown.ScaleDownPlan.Cause;
import dev.headroom.estimator.scaledown.ScaleDownPlan.Removal;
import dev.headroom.snapshot.Fork;
import dev.headroom.snapshot.internal.NodeState;
import it.unimi.dsi.fastutil.objects.Object2IntOpenHashMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntConsumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One pass over the nodes, from the least worth keeping to the most, that removes each one it can.
 * A node that has received a pod stays, which is why no pod moves twice.
 */
final class Sweep {
  private final Simulation simulation;
  private final List<Candidate> keepOrder;
  private final Destinations destinations;
  private final @Nullable Blocked[] blockedBySlot;
  private final List<Removal> removals = new ArrayList<>();
  private final Object2IntOpenHashMap<DisruptionBudget> spent = new Object2IntOpenHashMap<>();
  private final Object2IntOpenHashMap<NodeGroup> groupSizes = new Object2IntOpenHashMap<>();
  private double savings;
  private int moveCount;

  private Sweep(Simulation simulation, List<Candidate> keepOrder) {
    this.simulation = simulation;
    this.keepOrder = keepOrder;
    this.destinations = new Destinations(simulation, KeepOrders.slots(keepOrder));
    this.blockedBySlot = new Blocked[simulation.state().slotLimit()];
  }

  /** Runs a sweep, and leaves the snapshot as it was. */
  static Sweep run(
      Simulation simulation, List<Candidate> keepOrder, List<Pod> pending, IntConsumer examined) {
    Sweep sweep = new Sweep(simulation, keepOrder);
    try (Fork unused = simulation.snapshot().openFork()) {
      Reservations reservations = sweep.start(pending);
      for (int done = 0; done < keepOrder.size(); done++) {
        sweep.examine(keepOrder.get(keepOrder.size() - 1 - done), reservations);
        examined.accept(done + 1);
      }
    }
    return sweep;
  }

  private Reservations start(List<Pod> pending) {
    for (Candidate candidate : keepOrder) {
      if (candidate.group() != null) {
        groupSizes.addTo(candidate.group(), 1);
      }
      if (candidate.blocked() != null) {
        block(candidate.blocked());
      }
    }
    for (Pod pod : simulation.snapshot().nominatedPods()) {
      block(
          new Blocked(
              pod.status().nominatedNode(),
              Cause.PENDING_POD,
              "pending pod " + pod.id() + " is nominated to it"));
    }
    Reservations reservations = new Reservations(simulation, pending, destinations);
    for (Placement held : reservations.held()) {
      block(
          new Blocked(
              held.node(),
              Cause.PENDING_POD,
              "pending pod " + held.pod().id() + " needs its room"));
    }
    return reservations;
  }

  private void examine(Candidate candidate, Reservations reservations) {
    if (blockedBySlot[candidate.slot()] != null) {
      return;
    }
    Drain drain = new Drain(simulation, candidate);
    Blocked blocked =
        simulation.budget().isSpent() ? notExamined(candidate) : overspends(candidate);
    if (blocked == null) {
      blocked = drain.attempt(destinations, reservations);
    }
    if (blocked == null) {
      remove(candidate, drain.moves());
    } else {
      block(simulation.budget().ranOut() ? notExamined(candidate) : blocked);
    }
  }

  private static Blocked notExamined(Candidate candidate) {
    return new Blocked(candidate.name(), Cause.NOT_EXAMINED, "time ran out before it was examined");
  }

  private @Nullable Blocked overspends(Candidate candidate) {
    NodeGroup group = candidate.group();
    if (group != null && groupSizes.getInt(group) <= group.minSize()) {
      return new Blocked(
          candidate.name(),
          Cause.GROUP_MINIMUM,
          "node group " + group.name() + " must keep its minimum size of " + group.minSize());
    }
    for (Map.Entry<DisruptionBudget, Integer> needed : candidate.evictions().entrySet()) {
      DisruptionBudget budget = needed.getKey();
      int left = budget.disruptionsAllowed() - spent.getInt(budget);
      if (needed.getValue() > left) {
        return new Blocked(
            candidate.name(),
            Cause.DISRUPTION_BUDGET,
            "disruption budget "
                + budget.namespace()
                + "/"
                + budget.name()
                + " has "
                + left
                + " of "
                + budget.disruptionsAllowed()
                + " evictions left, and the node needs "
                + needed.getValue());
      }
    }
    return null;
  }

  private void remove(Candidate candidate, List<Placement> moves) {
    removals.add(new Removal(candidate.name(), moves));
    savings += candidate.price().orElse(0);
    moveCount += moves.size();
    candidate.evictions().forEach(spent::addTo);
    if (candidate.group() != null) {
      groupSizes.addTo(candidate.group(), -1);
    }
    for (Placement move : moves) {
      if (!stays(move.node())) {
        block(
            new Blocked(
                move.node(),
                Cause.RECEIVES_PODS,
                "it takes pod " + move.pod().id() + " from " + candidate.name()));
      }
    }
  }

  private boolean stays(String nodeName) {
    NodeState node = simulation.state().node(nodeName);
    return node == null || blockedBySlot[node.slot()] != null;
  }

  /** The first reason found for a node is the one that it keeps. */
  private void block(Blocked blocked) {
    if (!stays(blocked.node())) {
      int slot = requireNonNull(simulation.state().node(blocked.node())).slot();
      blockedBySlot[slot] = blocked;
      destinations.keep(slot);
    }
  }

  /**
   * Returns this sweep's ranking with the nodes that it failed to drain moved to the front. Their
   * room came to light too late here, and can spare others from receiving pods in another sweep.
   */
  Optional<List<Candidate>> revisedOrder() {
    Map<Boolean, List<Candidate>> stuck =
        keepOrder.stream().collect(Collectors.partitioningBy(this::isStuck));
    List<Candidate> revised = new ArrayList<>(stuck.getOrDefault(true, List.of()));
    boolean promising = !revised.isEmpty() && moveCount > 0;
    revised.addAll(stuck.getOrDefault(false, List.of()));
    return promising ? Optional.of(revised) : Optional.empty();
  }

  private boolean isStuck(Candidate candidate) {
    Blocked blocked = blockedBySlot[candidate.slot()];
    return blocked != null && candidate.blocked() == null && blocked.cause() != Cause.RECEIVES_PODS;
  }

  boolean isBetterThan(Sweep other) {
    // Sums of the same prices in another order can differ in their last digits.
    if (Math.abs(savings - other.savings) > 1e-9 * Math.max(savings, other.savings)) {
      return savings > other.savings;
    }
    return removals.size() != other.removals.size()
        ? removals.size() > other.removals.size()
        : moveCount < other.moveCount;
  }

  List<Removal> removals() {
    return List.copyOf(removals);
  }

  List<Blocked> blocked() {
    return Arrays.stream(blockedBySlot).filter(Objects::nonNull).toList();
  }

  double savings() {
    return savings;
  }
}
