package dev.headroom.estimator.consolidation.internal;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.Node;
import dev.headroom.core.NodeGroup;
import dev.headroom.core.Pod;
import dev.headroom.core.Taint;
import dev.headroom.estimator.Placement;
import dev.headroom.estimator.consolidation.ConsolidationPlan.Step;
import dev.headroom.estimator.internal.eviction.Evictions;
import dev.headroom.estimator.internal.scheduling.FirstFit;
import dev.headroom.estimator.internal.scheduling.Gang;
import dev.headroom.estimator.internal.scheduling.NodePicker;
import dev.headroom.estimator.internal.scheduling.NodeSource;
import dev.headroom.estimator.internal.scheduling.PodQueue;
import dev.headroom.estimator.internal.scheduling.PodRuns;
import dev.headroom.estimator.internal.scheduling.Scheduler;
import dev.headroom.estimator.internal.scheduling.Simulation;
import dev.headroom.estimator.scaledown.ScaleDownPlan.Blocked;
import dev.headroom.estimator.scaledown.ScaleDownPlan.Cause;
import dev.headroom.estimator.scaledown.internal.BudgetLedger;
import dev.headroom.estimator.scaledown.internal.DrainCandidate;
import dev.headroom.estimator.scaledown.internal.DrainRules;
import dev.headroom.estimator.scaledown.internal.Reservations;
import dev.headroom.estimator.scaleup.NewNode;
import dev.headroom.estimator.scaleup.ReachedLimit;
import dev.headroom.snapshot.Fork;
import dev.headroom.snapshot.internal.nodes.NodeState;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Carries out steps in the simulation. Whoever proposed a step, it counts only once it has passed
 * here: the drain rules, the budgets, the groups' sizes and, for each move in turn, the filters.
 */
final class Stepper {
  private final Simulation simulation;
  private final NodeLedger nodes;
  private final Market market;
  private final BudgetLedger budgets;
  private final Reservations reservations;

  /** Serves every replay, since a picker follows the snapshot for as long as its step stands. */
  private final NodePicker nowhere;

  Stepper(
      Simulation simulation,
      NodeLedger nodes,
      Market market,
      BudgetLedger budgets,
      Reservations reservations) {
    this.simulation = simulation;
    this.nodes = nodes;
    this.market = market;
    this.budgets = budgets;
    this.reservations = reservations;
    this.nowhere = new FirstFit(simulation, new int[0]);
  }

  /** Returns the nodes that may go together, of some in their order. It changes nothing. */
  List<DrainCandidate> admissible(List<DrainCandidate> wanted, Consumer<Blocked> refused) {
    try (Fork unused = simulation.snapshot().openFork()) {
      List<DrainCandidate> admitted = new ArrayList<>();
      for (DrainCandidate node : wanted) {
        admit(node, admitted).ifPresentOrElse(refused, () -> admitted.add(node));
      }
      return admitted;
    }
  }

  /** Returns what keeps a node whatever room there is. It changes nothing. */
  Optional<Blocked> obstacle(DrainCandidate node) {
    try (Fork unused = simulation.snapshot().openFork()) {
      return admit(node, List.of());
    }
  }

  /** Charges the budgets for a node that goes with some others, or returns what keeps it. */
  private Optional<Blocked> admit(DrainCandidate node, List<DrainCandidate> others) {
    if (node.blocked() != null) {
      return Optional.of(node.blocked());
    }
    NodeGroup group = requireNonNull(node.group());
    long going = others.stream().filter(other -> group.equals(other.group())).count();
    if (nodes.size(group) - going <= group.minSize()) {
      return Optional.of(DrainRules.atMinimum(node.name(), group));
    }
    BudgetLedger.Charge charge = budgets.quote(node);
    Optional<Blocked> blocked = nodes.pools().byCompany(node, others).or(charge::blocked);
    if (blocked.isEmpty()) {
      budgets.pay(charge);
    }
    return blocked;
  }

  /** Carries out a step just as it is given, or else changes nothing and says why. */
  Optional<Blocked> apply(Step step) {
    try (Fork fork = simulation.snapshot().openFork()) {
      Optional<Blocked> blocked = begin(step).or(() -> move(step));
      if (blocked.isEmpty()) {
        fork.commit();
      }
      return blocked;
    }
  }

  /** Does all that comes before the cordon. */
  private Optional<Blocked> begin(Step step) {
    List<DrainCandidate> going = new ArrayList<>();
    for (String name : step.remove()) {
      DrainCandidate node = nodes.candidate(node(name));
      Optional<Blocked> blocked = admit(node, going);
      if (blocked.isPresent()) {
        return blocked;
      }
      going.add(node);
    }
    Optional<ReachedLimit> limit =
        step.add().isEmpty() ? Optional.empty() : market.limitOn(step.add(), nodes::size);
    if (limit.isPresent()) {
      return Optional.of(atLimit(step.remove().get(0), limit.get()));
    }
    for (NewNode added : step.add()) {
      nodes.expect(added);
      market.blueprintOf(added.group()).addTo(simulation.state(), added.node());
    }
    return Optional.empty();
  }

  static Blocked atLimit(String node, ReachedLimit limit) {
    return new Blocked(node, Cause.GROWTH_LIMIT, "it is not replaced: " + limit.description());
  }

  private Optional<Blocked> move(Step step) {
    if (step.moves().stream().anyMatch(move -> honorsTaints(move.pod()))) {
      try (Scheduler scheduler = cordon(step, false, nowhere)) {
        reservations.lift();
        Optional<Blocked> blocked = replay(step, scheduler);
        if (blocked.isPresent()) {
          return blocked;
        }
      }
    }
    try (Scheduler scheduler = cordon(step, true, nowhere)) {
      Optional<Blocked> blocked = replay(step, scheduler);
      if (blocked.isPresent()) {
        return blocked;
      }
      if (!reservations.orderMattersBeside(scheduler)) {
        return finish(step, scheduler, new PodRuns<>());
      }
    }
    // The pending pods will really come after the moves.
    try (Scheduler scheduler = cordon(step, true, nowhere)) {
      reservations.lift();
      return replay(step, scheduler).or(() -> finish(step, scheduler, reservations.held()));
    }
  }

  /** A controller adds the taint some time after the cordon, so a move must not depend on it. */
  private static boolean honorsTaints(Pod pod) {
    return pod.spec().spreadConstraints().stream()
        .anyMatch(each -> each.required() && each.honorsTaints());
  }

  private Scheduler cordon(Step step, boolean tainted, NodePicker picker) {
    Scheduler scheduler = new Scheduler(simulation, () -> picker, NodePicker.EVERY_SLOT);
    for (String name : step.remove()) {
      Node.Builder cordoned = node(name).node().toBuilder().unschedulable(true);
      simulation
          .snapshot()
          .updateNode((tainted ? cordoned.taint(Taint.UNSCHEDULABLE) : cordoned).build());
    }
    return scheduler;
  }

  private Optional<Blocked> replay(Step step, Scheduler scheduler) {
    Map<String, String> sources = sources(step);
    for (Placement move : step.moves()) {
      String source = requireNonNull(sources.get(move.pod().id()));
      String refusal =
          step.remove().contains(move.node())
              ? "its new node goes too"
              : moveOne(scheduler, source, move);
      if (refusal != null) {
        return Optional.of(
            new Blocked(
                source,
                Cause.NO_ROOM,
                "pod %s cannot move by itself: %s".formatted(move.pod().id(), refusal)));
      }
    }
    return Optional.empty();
  }

  /** Returns null, or why the pod could not be placed; the caller must then revert. */
  private @Nullable String moveOne(Scheduler scheduler, String source, Placement move) {
    Optional<Scheduler.Refused> refused =
        scheduler.placeOn(move.node(), List.of(evict(source, move.pod())), 0, 1);
    if (refused.isPresent()) {
      return String.join(", ", refused.get().refusal().reasons());
    }
    return Gang.isWhole(simulation, move.pod())
        ? null
        : "its gang would be short of members, or outside its domain";
  }

  /** Returns the replacement. */
  private Pod evict(String source, Pod pod) {
    Evictions.evict(
        simulation,
        node(source).slot(),
        each -> each.name().equals(pod.name()) && each.namespace().equals(pod.namespace()));
    return pod.replacement();
  }

  private Optional<Blocked> finish(Step step, Scheduler scheduler, PodRuns<String> pending) {
    step.remove().forEach(name -> simulation.state().removeNode(node(name)));
    List<Scheduler.Refused> refused = scheduler.replay(List.of(), pending);
    if (!refused.isEmpty()) {
      String pod = refused.get(0).pods().pods().get(0).id();
      return Optional.of(
          new Blocked(
              step.remove().get(0),
              Cause.PENDING_POD,
              "without it, pending pod " + pod + " would lose its place"));
    }
    scheduler.commit();
    return Optional.empty();
  }

  /**
   * Returns a step whose moves are reordered or sent elsewhere, so that more of them pass. The
   * planners take all pods off first, whereas here those that wait still count for spread and
   * affinity. It changes nothing.
   */
  Step rearranged(Step step, Set<String> going) {
    try (Fork unused = simulation.snapshot().openFork()) {
      if (begin(step).isPresent()) {
        return step;
      }
      Map<String, String> sources = sources(step);
      int[] others =
          Arrays.stream(simulation.slots())
              .filter(slot -> !going.contains(simulation.state().nameAt(slot)))
              .toArray();
      List<Placement> made = new ArrayList<>();
      List<Placement> waiting = new ArrayList<>(step.moves());
      try (Scheduler scheduler = cordon(step, true, new FirstFit(simulation, others))) {
        // A pod strays only once no planned move is possible, or it would take another's room.
        for (boolean strays = false; !waiting.isEmpty(); ) {
          List<Placement> left = new ArrayList<>();
          for (Placement move : waiting) {
            String source = requireNonNull(sources.get(move.pod().id()));
            (strays
                    ? moveAnywhere(scheduler, source, move)
                    : moveAsPlanned(scheduler, source, move))
                .ifPresentOrElse(made::add, () -> left.add(move));
          }
          boolean stuck = left.size() == waiting.size();
          if (stuck && strays) {
            break;
          }
          strays = stuck;
          waiting = left;
        }
      }
      made.addAll(waiting);
      return new Step(step.add(), made, step.remove(), step.savingsPerHour());
    }
  }

  private Optional<Placement> moveAsPlanned(Scheduler scheduler, String source, Placement move) {
    return scheduler.keepIf(() -> moveOne(scheduler, source, move) == null)
        ? Optional.of(move)
        : Optional.empty();
  }

  private Optional<Placement> moveAnywhere(Scheduler scheduler, String source, Placement move) {
    boolean placed =
        scheduler.keepIf(
            () ->
                scheduler
                    .place(PodQueue.ofEach(List.of(evict(source, move.pod()))), NodeSource.NONE)
                    .isEmpty());
    List<PodRuns.Slice<String>> all = scheduler.placements().slices();
    return placed
        ? Optional.of(new Placement(move.pod(), all.get(all.size() - 1).tag()))
        : Optional.empty();
  }

  /** Returns the node of each pod that a step must move, by the pod's id. */
  private Map<String, String> sources(Step step) {
    Map<String, String> sources = new HashMap<>();
    for (String name : step.remove()) {
      Evictions.movable(node(name)).forEach(pod -> sources.put(pod.id(), name));
    }
    return sources;
  }

  private NodeState node(String name) {
    return requireNonNull(simulation.state().node(name));
  }
}
