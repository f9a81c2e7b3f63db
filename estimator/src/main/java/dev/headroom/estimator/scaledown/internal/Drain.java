package dev.headroom.estimator.scaledown.internal;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.DisruptionBudget;
import dev.headroom.core.GangMember;
import dev.headroom.core.Pod;
import dev.headroom.estimator.Placement;
import dev.headroom.estimator.PodGroup;
import dev.headroom.estimator.internal.eviction.Evictions;
import dev.headroom.estimator.internal.lifecycle.PodLifecycle;
import dev.headroom.estimator.internal.scheduling.Backtracking;
import dev.headroom.estimator.internal.scheduling.Gang;
import dev.headroom.estimator.internal.scheduling.NodePicker;
import dev.headroom.estimator.internal.scheduling.NodeSource;
import dev.headroom.estimator.internal.scheduling.PodQueue;
import dev.headroom.estimator.internal.scheduling.PodRuns;
import dev.headroom.estimator.internal.scheduling.Scheduler;
import dev.headroom.estimator.internal.scheduling.Simulation;
import dev.headroom.estimator.scaledown.ScaleDownPlan;
import dev.headroom.estimator.scaledown.ScaleDownPlan.Blocked;
import dev.headroom.estimator.scaledown.ScaleDownPlan.Cause;
import dev.headroom.predicates.Reasons;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Predicate;

/**
 * One attempt to empty a node and remove it. The snapshot keeps the result only if all of it works.
 */
final class Drain {

  private final Simulation simulation;
  private final DrainCandidate candidate;
  private final NodePicker destinations;
  private final List<Pod> replacements;

  /** For each budget that must refill on the way, how many of its pods may go at once. */
  private final Map<DisruptionBudget, Integer> paced = new LinkedHashMap<>();

  private PodRuns<String> planned = new PodRuns<>();

  Drain(
      Simulation simulation,
      DrainCandidate candidate,
      NodePicker destinations,
      BudgetLedger.Charge charge) {
    this.simulation = simulation;
    this.candidate = candidate;
    this.destinations = destinations;
    this.replacements = candidate.pods().stream().map(Pod::replacement).toList();
    charge
        .granted()
        .forEach(
            (budget, granted) -> {
              if (granted.atOnce() < requireNonNull(candidate.evictions().get(budget)).size()) {
                paced.put(budget, granted.atOnce());
              }
            });
  }

  ScaleDownPlan.Removal removal() {
    return new ScaleDownPlan.Removal(
        candidate.name(),
        moves(),
        paced.keySet().stream().map(BudgetLedger::nameOf).sorted().toList());
  }

  private List<Placement> moves() {
    return List.copyOf(
        planned.expand(
            (pod, node) -> new Placement(candidate.pods().get(replacements.indexOf(pod)), node)));
  }

  /** Returns what keeps the node, or nothing once it is gone. */
  Optional<Blocked> attempt(Reservations reservations, Backtracking.Effort effort) {
    try (Scheduler scheduler = evict(pod -> true)) {
      Backtracking search = new Backtracking(scheduler, NodeSource.NONE, effort);
      if (!search.placeAll(PodQueue.eachAlone(replacements))) {
        return Optional.of(noRoom(scheduler));
      }
      planned = scheduler.placements();
      boolean paceMatters = !paced.isEmpty() && scheduler.readOtherNodes();
      if (!paceMatters && !reservations.orderMattersBeside(scheduler)) {
        removeNode();
        scheduler.commit();
        return Optional.empty();
      }
    }
    return stallsAtItsPace(reservations).or(() -> redoInRealOrder(reservations));
  }

  /** The node stays in the cluster while its pods find places, and so remains a spread domain. */
  private Scheduler evict(Predicate<Pod> first) {
    Scheduler scheduler =
        new Scheduler(simulation, () -> destinations, slot -> slot != candidate.slot());
    Evictions.evict(
        simulation, candidate.slot(), pod -> !PodLifecycle.staysBehind(pod) && first.test(pod));
    simulation
        .snapshot()
        .updateNode(
            simulation.at(candidate.slot()).node().toBuilder().taint(Evictions.DRAINING).build());
    return scheduler;
  }

  private void removeNode() {
    simulation.state().removeNode(simulation.at(candidate.slot()));
  }

  /** Names the pod at which first-fit gives up. */
  private Blocked noRoom(Scheduler scheduler) {
    PodQueue queue = PodQueue.ofEach(replacements).allOrNothing();
    List<PodGroup> left = scheduler.place(queue, NodeSource.NONE);
    Pod pod = replacements.get(queue.blocker());
    if (GangMember.of(pod) != null) {
      List<PodGroup> gang = requireNonNull(Gang.among(left).get(Gang.Id.of(pod)));
      List<String> why = Reasons.of(scheduler.explain(gang, List.of()).get(0).reasons()).binding();
      return new Blocked(
          candidate.name(),
          Cause.NO_ROOM,
          "pod " + pod.id() + " cannot move: " + String.join(", ", why));
    }
    BitSet others = simulation.state().occupiedSlots();
    others.clear(candidate.slot());
    StringJoiner reasons = new StringJoiner(", ", ": ", "").setEmptyValue("");
    simulation.reasons(pod, others).forEach((reason, nodes) -> reasons.add(nodes + " " + reason));
    return new Blocked(
        candidate.name(), Cause.NO_ROOM, "pod " + pod.id() + " fits on no other node" + reasons);
  }

  /**
   * The pods that wait for a budget are still on the node while the first replacements are placed.
   * If those need them gone, as under anti-affinity by zone, the budget never refills.
   */
  private Optional<Blocked> stallsAtItsPace(Reservations reservations) {
    if (paced.isEmpty()) {
      return Optional.empty();
    }
    List<Pod> order = moves().stream().map(Placement::pod).toList();
    Map<Pod, Pod> releasedBy = new HashMap<>();
    paced.forEach(
        (budget, atOnce) -> {
          List<Pod> covered =
              order.stream()
                  .filter(requireNonNull(candidate.evictions().get(budget))::contains)
                  .toList();
          for (int i = atOnce; i < covered.size(); i++) {
            releasedBy.put(covered.get(i - atOnce), covered.get(i));
          }
        });
    try (Scheduler scheduler = evict(pod -> !releasedBy.containsValue(pod))) {
      reservations.lift();
      for (Placement move : moves()) {
        Optional<Scheduler.Refused> refused =
            scheduler.placeOn(move.node(), List.of(move.pod().replacement()), 0, 1);
        if (refused.isPresent()) {
          return refused.map(
              each ->
                  describe(
                      "while a disruption budget keeps other pods on it",
                      each,
                      Cause.DISRUPTION_BUDGET));
        }
        Evictions.evict(
            simulation, candidate.slot(), pod -> pod.equals(releasedBy.get(move.pod())));
      }
      return Optional.empty();
    }
  }

  private Optional<Blocked> redoInRealOrder(Reservations reservations) {
    try (Scheduler scheduler = evict(pod -> true)) {
      reservations.lift();
      Optional<Blocked> blocked = replay(scheduler, planned, Cause.NO_ROOM);
      removeNode();
      blocked = blocked.or(() -> replay(scheduler, reservations.held(), Cause.PENDING_POD));
      if (blocked.isEmpty()) {
        scheduler.commit();
      }
      return blocked;
    }
  }

  private Optional<Blocked> replay(Scheduler scheduler, PodRuns<String> placements, Cause cause) {
    return scheduler.replay(List.of(), placements).stream()
        .findFirst()
        .map(refused -> describe("without it", refused, cause));
  }

  private Blocked describe(String when, Scheduler.Refused refused, Cause cause) {
    return new Blocked(
        candidate.name(),
        cause,
        "%s, pod %s would not fit on %s: %s"
            .formatted(
                when,
                refused.pods().pods().get(0).id(),
                refused.node(),
                String.join(", ", refused.refusal().reasons())));
  }
}
