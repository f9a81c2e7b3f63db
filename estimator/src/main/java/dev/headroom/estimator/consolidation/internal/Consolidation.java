package dev.headroom.estimator.consolidation.internal;

import dev.headroom.core.Labels;
import dev.headroom.core.Pod;
import dev.headroom.core.Resources;
import dev.headroom.estimator.Placement;
import dev.headroom.estimator.consolidation.ConsolidationPlan;
import dev.headroom.estimator.consolidation.ConsolidationPlan.Holdback;
import dev.headroom.estimator.consolidation.ConsolidationPlan.Step;
import dev.headroom.estimator.consolidation.ConsolidationRequest;
import dev.headroom.estimator.internal.eviction.Departures;
import dev.headroom.estimator.internal.scheduling.FirstFit;
import dev.headroom.estimator.internal.scheduling.PodWarnings;
import dev.headroom.estimator.internal.scheduling.Simulation;
import dev.headroom.estimator.scaledown.ScaleDownPlan;
import dev.headroom.estimator.scaledown.ScaleDownPlan.Blocked;
import dev.headroom.estimator.scaledown.ScaleDownPlan.Cause;
import dev.headroom.estimator.scaledown.ScaleDownRequest;
import dev.headroom.estimator.scaledown.internal.BudgetLedger;
import dev.headroom.estimator.scaledown.internal.DrainCandidate;
import dev.headroom.estimator.scaledown.internal.KeepOrders;
import dev.headroom.estimator.scaledown.internal.Reservations;
import dev.headroom.estimator.scaledown.internal.Sweep;
import dev.headroom.estimator.scaleup.NewNode;
import dev.headroom.snapshot.internal.nodes.NodeState;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One consolidation. It deletes the nodes that a scale-down finds, replaces what is left in
 * batches, and goes round again for as long as that helps.
 */
public final class Consolidation {
  private static final int MAX_ROUNDS = 3;

  /** Up to this many nodes, one poor choice counts for much, and a second search costs little. */
  private static final int SMALL_CLUSTER = 48;

  /** Replacements that save less than this share leave no room for more deletions. */
  private static final double WORTH_A_ROUND = 0.005;

  private final Simulation simulation;
  private final ConsolidationRequest request;
  private final List<String> warnings;
  private final Market market;
  private final NodeLedger nodes;
  private final CostBound bound;
  private final Stepper stepper;
  private final StepSequence sequence;
  private final List<String> unpriced;
  private final Optional<BigDecimal> before;
  private long effort = Long.MAX_VALUE;
  private boolean cutShort;

  /** Removes the nodes that are leaving, and holds room for their pods and the pending ones. */
  public Consolidation(Simulation simulation, ConsolidationRequest request) {
    this.simulation = simulation;
    this.request = request;
    ScaleDownRequest rules = request.scaleDown();
    Set<String> taken = names().collect(Collectors.toSet());
    Departures leaving = Departures.in(simulation);
    List<Pod> displaced = leaving.remove(simulation);
    this.warnings = new ArrayList<>(leaving.warnings());
    this.market = new Market(simulation, request, taken);
    this.nodes = new NodeLedger(simulation, rules);
    this.bound = new CostBound(simulation, nodes, market);
    this.unpriced = names().filter(node -> nodes.price(node).isEmpty()).toList();
    this.before = cost();

    List<DrainCandidate> candidates = nodes.candidates();
    BudgetLedger budgets = new BudgetLedger(simulation, candidates, rules.refillBudgets());
    Reservations reservations = reserve(candidates, displaced);
    this.stepper = new Stepper(simulation, nodes, market, budgets, reservations);
    this.sequence = new StepSequence(simulation, stepper, request.maxMoves());
  }

  /** Pods that wait go first to the nodes that stay anyway, then to the most worth keeping. */
  private Reservations reserve(List<DrainCandidate> candidates, List<Pod> displaced) {
    List<DrainCandidate> order = new ArrayList<>(KeepOrders.of(candidates).get(0));
    order.sort(Comparator.comparing(node -> node.blocked() == null));
    List<Pod> pending = request.scaleDown().pendingPods();
    Reservations reservations =
        new Reservations(
            simulation, displaced, pending, new FirstFit(simulation, KeepOrders.slots(order)));
    Reservations.nominations(simulation).forEach(nodes::keep);
    reservations.blocked().forEach(nodes::keep);
    if (!reservations.left().isEmpty()) {
      warnings.add(
          subject(reservations.left().stream().map(Pod::id).toList(), "pods")
              + " no node now, and the plan adds none for that; a scale-up does");
    }
    return reservations;
  }

  /**
   * Ends a search for replacements once it has planned for so many pods. A cluster with more also
   * gets only one sweep for deletions.
   */
  public Consolidation withEffort(long pods) {
    effort = pods;
    return this;
  }

  /** Returns whether the plan's search ran out of effort or time, so that more might be saved. */
  public boolean wasCutShort() {
    return cutShort;
  }

  /** Makes the plan, and leaves its steps in the simulation. */
  public ConsolidationPlan plan() {
    boolean small = nodes.originalCount() <= SMALL_CLUSTER;
    Replacements replacements = search(true);
    if (small && !sequence.steps().isEmpty() && !simulation.deadline().isSpent()) {
      replacements = searchAgain().orElse(replacements);
    }
    request.scaleDown().progress().progressed(MAX_ROUNDS, MAX_ROUNDS);
    return report(replacements);
  }

  private Replacements search(boolean deletesFirst) {
    Replacements replacements =
        new Replacements(
            simulation, nodes, market, bound, stepper, sequence, request.maxMoves(), effort);
    for (int round = 0; round < MAX_ROUNDS && !replacements.isSpent(); round++) {
      boolean deletes = deletesFirst || round > 0;
      if (deletes) {
        delete();
      }
      double start = asDouble(cost()).orElse(0);
      replacements.run(List.of(Labels.ZONE));
      replacements.run(List.of());
      if (deletesFirst) {
        request.scaleDown().progress().progressed(round + 1, MAX_ROUNDS);
      }
      if (deletes && asDouble(cost()).orElse(0) >= start * (1 - WORTH_A_ROUND)) {
        break;
      }
    }
    cutShort |= replacements.ranOut();
    return replacements;
  }

  /**
   * Deleting first can empty a good node into a poor one, which is then replaced. This starts with
   * the replacements, and keeps its steps if they end cheaper, or as cheap with fewer moves.
   */
  private Optional<Replacements> searchAgain() {
    BigDecimal cost = cost().orElseThrow();
    long moves = sequence.moves();
    List<Step> first = sequence.truncate(0);
    Replacements second = search(false);
    int order = cost().orElseThrow().compareTo(cost);
    if (order < 0 || (order == 0 && sequence.moves() < moves)) {
      return Optional.of(second);
    }
    sequence.restore(0, first);
    return Optional.empty();
  }

  private ConsolidationPlan report(Replacements replacements) {
    Set<String> postponed = new HashSet<>();
    sequence.cutAtMaxMoves().forEach(step -> postponed.addAll(step.remove()));
    if (!unpriced.isEmpty()) {
      warnings.add(subject(unpriced, "nodes") + " no price, so the steps and costs leave that out");
    }
    warnings.addAll(nodes.pools().warnings());
    List<Holdback> holdbacks = holdbacks(postponed, replacements);
    Optional<BigDecimal> after = cost();
    List<Pod> moved =
        sequence.steps().stream()
            .flatMap(step -> step.moves().stream())
            .map(Placement::pod)
            .toList();
    warnings.addAll(new PodWarnings(simulation.checker()).addAll(moved).toList());
    return new ConsolidationPlan(
        asDouble(before),
        asDouble(after),
        asDouble(after.map(unused -> money(bound.total()))),
        sequence.steps().stream().map(Consolidation::withRequests).toList(),
        holdbacks,
        unpriced,
        simulation.deadline().stoppedBy(),
        warnings);
  }

  /** Makes a step of each node that a scale-down removes. The pending pods are in place already. */
  private void delete() {
    ScaleDownRequest sweep =
        ScaleDownRequest.builder().refillBudgets(request.scaleDown().refillBudgets()).build();
    List<Step> steps = new ArrayList<>();
    List<DrainCandidate> candidates = nodes.candidates();
    boolean once = candidates.stream().mapToLong(node -> node.pods().size()).sum() > effort;
    cutShort |= once;
    Sweep found =
        once
            ? Sweep.first(simulation, candidates, sweep)
            : Sweep.best(simulation, candidates, sweep, List.of());
    for (ScaleDownPlan.Removal removal : found.removals()) {
      List<Placement> moves =
          removal.moves().stream()
              .map(move -> new Placement(nodes.original(move.pod()), move.node()))
              .toList();
      double price = nodes.price(removal.node()).orElseThrow();
      steps.add(new Step(List.of(), moves, List.of(removal.node()), price));
    }
    steps.sort(StepSequence.bestFirst());
    Set<String> going =
        steps.stream().map(step -> step.remove().get(0)).collect(Collectors.toSet());
    for (int i = 0; i < steps.size() && !simulation.deadline().isSpent(); i++) {
      sequence.add(steps.get(i), going);
    }
  }

  private List<Holdback> holdbacks(Set<String> postponed, Replacements replacements) {
    Map<Blocked, List<DrainCandidate>> byReason = new LinkedHashMap<>();
    for (DrainCandidate node : nodes.candidates()) {
      Blocked own = whyStays(node, postponed, replacements);
      byReason
          .computeIfAbsent(
              new Blocked("", own.cause(), own.reason(), own.waits()), unused -> new ArrayList<>())
          .add(node);
    }
    List<Holdback> holdbacks = new ArrayList<>();
    byReason.forEach(
        (reason, alike) ->
            holdbacks.add(
                new Holdback(
                    reason.cause(),
                    reason.reason(),
                    reason.waits(),
                    alike.stream().map(DrainCandidate::name).toList(),
                    money(Math.max(0, bound.waste(alike))).doubleValue())));
    holdbacks.sort(Comparator.comparingDouble(Holdback::wastePerHour).reversed());
    return holdbacks;
  }

  private Blocked whyStays(DrainCandidate node, Set<String> postponed, Replacements replacements) {
    if (postponed.contains(node.name())) {
      return new Blocked(node.name(), Cause.MOVE_LIMIT, "its step would pass the limit on moves");
    }
    return stepper
        .obstacle(node)
        .or(() -> replacements.refusal(node.name()))
        .orElseGet(
            () ->
                simulation.deadline().ranOut()
                    ? Sweep.notExamined(node.name())
                    : Replacements.noSaving(node.name()));
  }

  /** Adds the pods that a step moves to what its new nodes hold. */
  private static Step withRequests(Step step) {
    Map<String, List<Pod>> arrivals =
        step.moves().stream()
            .collect(
                Collectors.groupingBy(
                    Placement::node,
                    Collectors.mapping(move -> move.pod().replacement(), Collectors.toList())));
    List<NewNode> add = new ArrayList<>();
    for (NewNode node : step.add()) {
      Resources requested =
          Stream.of(node.daemons(), arrivals.getOrDefault(node.node().name(), List.of()))
              .flatMap(List::stream)
              .map(pod -> pod.spec().heldRequests().with(Resources.PODS, 1))
              .reduce(Resources.NONE, Resources::plus);
      add.add(new NewNode(node.node(), node.group(), node.daemons(), requested));
    }
    return new Step(add, step.moves(), step.remove(), step.savingsPerHour());
  }

  private Stream<String> names() {
    return simulation.state().nodes().stream().map(NodeState::name);
  }

  /** Returns what the priced nodes cost, unless there are nodes and none had a price. */
  private Optional<BigDecimal> cost() {
    return unpriced.isEmpty() || unpriced.size() < nodes.originalCount()
        ? Optional.of(nodes.cost(names().filter(node -> nodes.price(node).isPresent())))
        : Optional.empty();
  }

  /** Drops the digits that are only rounding error, so that a bound that is met equals the cost. */
  private static BigDecimal money(double amount) {
    return BigDecimal.valueOf(amount).round(new MathContext(8));
  }

  private static OptionalDouble asDouble(Optional<BigDecimal> amount) {
    return amount.stream().mapToDouble(BigDecimal::doubleValue).findFirst();
  }

  private static String subject(List<String> names, String plural) {
    return names.get(0)
        + (names.size() == 1 ? " has" : " and " + (names.size() - 1) + " more " + plural + " have");
  }
}
