package dev.headroom.estimator.scaledown.internal;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.NodeGroup;
import dev.headroom.core.Pod;
import dev.headroom.estimator.Placement;
import dev.headroom.estimator.internal.eviction.Evictions;
import dev.headroom.estimator.internal.scheduling.Backtracking;
import dev.headroom.estimator.internal.scheduling.FirstFit;
import dev.headroom.estimator.internal.scheduling.NodePicker;
import dev.headroom.estimator.internal.scheduling.Simulation;
import dev.headroom.estimator.scaledown.ScaleDownPlan.Blocked;
import dev.headroom.estimator.scaledown.ScaleDownPlan.Cause;
import dev.headroom.estimator.scaledown.ScaleDownPlan.Removal;
import dev.headroom.estimator.scaledown.ScaleDownRequest;
import dev.headroom.snapshot.Fork;
import dev.headroom.snapshot.internal.nodes.NodeState;
import it.unimi.dsi.fastutil.objects.Object2IntOpenHashMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntConsumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One pass over the nodes, from the least worth keeping to the most, that removes each one it can.
 * A node that has received a pod stays, which is why no pod moves twice.
 */
public final class Sweep {
  private final Simulation simulation;
  private final List<DrainCandidate> keepOrder;

  /** First the nodes that are known to stay, then the most worth keeping. */
  private final NodePicker destinations;

  private final @Nullable Blocked[] blockedBySlot;
  private final List<Removal> removals = new ArrayList<>();
  private final BudgetLedger budgets;
  private final Backtracking.Effort effort = new Backtracking.Effort();
  private final Set<Pod> stranded = new HashSet<>();
  private final Object2IntOpenHashMap<NodeGroup> groupSizes = new Object2IntOpenHashMap<>();
  private double savings;
  private int moveCount;

  private Sweep(Simulation simulation, List<DrainCandidate> keepOrder, boolean refills) {
    this.budgets = new BudgetLedger(simulation, keepOrder, refills);
    this.simulation = simulation;
    this.keepOrder = keepOrder;
    this.destinations =
        new FirstFit(simulation, new int[0], new FirstFit(simulation, KeepOrders.slots(keepOrder)));
    this.blockedBySlot = new Blocked[simulation.state().slotLimit()];
  }

  /**
   * Returns the best sweep of up to three, and leaves the snapshot as it was.
   *
   * @param displaced the pods of the nodes that are leaving already
   */
  public static Sweep best(
      Simulation simulation,
      List<DrainCandidate> candidates,
      ScaleDownRequest request,
      List<Pod> displaced) {
    List<List<DrainCandidate>> orders = KeepOrders.of(candidates);
    int steps = (orders.size() + 1) * candidates.size();
    Sweep best = null;
    for (int round = 0;
        round <= orders.size() && (best == null || !simulation.deadline().ranOut());
        round++) {
      List<DrainCandidate> order =
          round < orders.size()
              ? orders.get(round)
              : requireNonNull(best).revisedOrder().orElse(null);
      if (order != null) {
        int behind = round * candidates.size();
        Sweep sweep =
            run(
                simulation,
                order,
                request,
                displaced,
                done -> request.progress().progressed(behind + done, steps));
        best = best == null || sweep.isBetterThan(best) ? sweep : best;
      }
    }
    request.progress().progressed(steps, steps);
    return requireNonNull(best);
  }

  /** Returns the first of those sweeps, for a third of the work. */
  public static Sweep first(
      Simulation simulation, List<DrainCandidate> candidates, ScaleDownRequest request) {
    return run(simulation, KeepOrders.of(candidates).get(0), request, List.of(), done -> {});
  }

  private static Sweep run(
      Simulation simulation,
      List<DrainCandidate> keepOrder,
      ScaleDownRequest request,
      List<Pod> displaced,
      IntConsumer examined) {
    try (Fork unused = simulation.snapshot().openFork()) {
      Sweep sweep = new Sweep(simulation, keepOrder, request.refillBudgets());
      Reservations reservations = sweep.start(request.pendingPods(), displaced);
      for (int done = 0; done < keepOrder.size(); done++) {
        sweep.examine(keepOrder.get(keepOrder.size() - 1 - done), reservations);
        examined.accept(done + 1);
      }
      return sweep;
    }
  }

  private Reservations start(List<Pod> pending, List<Pod> displaced) {
    for (DrainCandidate candidate : keepOrder) {
      if (candidate.group() != null) {
        groupSizes.addTo(candidate.group(), 1);
      }
      if (candidate.blocked() != null) {
        block(candidate.blocked());
      }
    }
    Reservations.nominations(simulation).forEach(this::block);
    Reservations reservations = new Reservations(simulation, displaced, pending, destinations);
    stranded.addAll(displaced);
    reservations.held().expand(Placement::new).forEach(held -> stranded.remove(held.pod()));
    reservations.blocked().forEach(this::block);
    return reservations;
  }

  private void examine(DrainCandidate candidate, Reservations reservations) {
    if (blockedBySlot[candidate.slot()] != null) {
      return;
    }
    if (simulation.deadline().isSpent()) {
      block(notExamined(candidate.name()));
      return;
    }
    BudgetLedger.Charge charge = budgets.quote(candidate);
    Drain drain = new Drain(simulation, candidate, destinations, charge);
    Optional<Blocked> blocked =
        atMinimum(candidate).or(charge::blocked).or(() -> drain.attempt(reservations, effort));
    if (blocked.isEmpty()) {
      budgets.pay(charge);
      remove(candidate, drain.removal());
    } else {
      block(simulation.deadline().ranOut() ? notExamined(candidate.name()) : blocked.get());
    }
  }

  /** Says whether the pods of a node that is leaving already have found places. */
  public Blocked fateOf(NodeState leaving) {
    return Evictions.movable(leaving).stream()
        .filter(pod -> stranded.contains(pod.replacement()))
        .findFirst()
        .map(
            pod ->
                simulation.deadline().ranOut()
                    ? notExamined(leaving.name())
                    : new Blocked(
                        leaving.name(),
                        Cause.NO_ROOM,
                        "it is being deleted, but pod " + pod.id() + " fits on no other node"))
        .orElse(new Blocked(leaving.name(), Cause.LEAVING, "it is being deleted already"));
  }

  public static Blocked notExamined(String node) {
    return new Blocked(node, Cause.NOT_EXAMINED, "time ran out before it was examined");
  }

  private Optional<Blocked> atMinimum(DrainCandidate candidate) {
    return Optional.ofNullable(candidate.group())
        .filter(group -> groupSizes.getInt(group) <= group.minSize())
        .map(group -> DrainRules.atMinimum(candidate.name(), group));
  }

  private void remove(DrainCandidate candidate, Removal removal) {
    List<Placement> moves = removal.moves();
    removals.add(removal);
    savings += candidate.price().orElse(0);
    moveCount += moves.size();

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
      destinations.add(slot);
    }
  }

  /**
   * Returns this sweep's ranking with the nodes that it failed to drain moved to the front. Their
   * room came to light too late here, and can spare others from receiving pods in another sweep.
   */
  private Optional<List<DrainCandidate>> revisedOrder() {
    Map<Boolean, List<DrainCandidate>> stuck =
        keepOrder.stream().collect(Collectors.partitioningBy(this::isStuck));
    List<DrainCandidate> revised = new ArrayList<>(stuck.getOrDefault(true, List.of()));
    boolean promising = !revised.isEmpty() && moveCount > 0;
    revised.addAll(stuck.getOrDefault(false, List.of()));
    return promising ? Optional.of(revised) : Optional.empty();
  }

  private boolean isStuck(DrainCandidate candidate) {
    Blocked blocked = blockedBySlot[candidate.slot()];
    return blocked != null && candidate.blocked() == null && blocked.cause() != Cause.RECEIVES_PODS;
  }

  private boolean isBetterThan(Sweep other) {
    // Sums of the same prices in another order can differ in their last digits.
    if (Math.abs(savings - other.savings) > 1e-9 * Math.max(savings, other.savings)) {
      return savings > other.savings;
    }
    return removals.size() != other.removals.size()
        ? removals.size() > other.removals.size()
        : moveCount < other.moveCount;
  }

  public List<Removal> removals() {
    return List.copyOf(removals);
  }

  public List<Blocked> blocked() {
    return Arrays.stream(blockedBySlot).filter(Objects::nonNull).toList();
  }

  public double savings() {
    return savings;
  }
}
