package dev.headroom.estimator.consolidation.internal;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.Node;
import dev.headroom.estimator.Unplaced;
import dev.headroom.estimator.internal.scheduling.Simulation;
import dev.headroom.estimator.scaledown.ScaleDownPlan.Blocked;
import dev.headroom.estimator.scaledown.ScaleDownPlan.Cause;
import dev.headroom.estimator.scaledown.internal.DrainCandidate;
import dev.headroom.estimator.scaleup.ReachedLimit;
import dev.headroom.estimator.scaleup.ScaleUpPlan;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;

/**
 * Replaces batches of nodes by cheaper ones, which a {@link BatchPlanner} chooses and fills.
 *
 * <p>A pod under zone spread can seldom leave its zone by itself, so batches are first made of one
 * zone's nodes, and only then of any. They start large, since a new node is never replaced again
 * and a larger batch wastes less on its last node. A batch that saves nothing is halved.
 */
final class Replacements {
  /** A batch has a tenth of the cluster, as Karpenter's default budget does, or else this many. */
  private static final int LEAST_BATCH = 16;

  /** A node joins a batch only if it promises this share of what the first does for each move. */
  private static final double LEAST_SHARE_OF_YIELD = 0.25;

  /** A plan seldom comes closer to its bound, so a large batch that wastes less is not tried. */
  private static final double LEAST_WASTE = 0.025;

  /** Nor is a small one that wastes less than this. */
  private static final double LEAST_SMALL_WASTE = 0.01;

  /** A batch is halved only if it wastes this share of what the whole cluster must cost. */
  private static final double WORTH_HALVING = 0.002;

  /** A pass ends once so many batches in a row have failed; a large one counts for more. */
  private static final int MAX_FAILURES = 48;

  private record Batch(List<DrainCandidate> nodes, int halvings, double promise) {}

  private final Simulation simulation;
  private final NodeLedger nodes;
  private final CostBound bound;
  private final Stepper stepper;
  private final BatchPlanner planner;
  private final int maxMoves;
  private final int batchSize;
  private final Queue<Batch> batches =
      new PriorityQueue<>(
          Comparator.comparingInt(Batch::halvings)
              .thenComparing(Batch::promise, Comparator.reverseOrder()));
  private final Set<String> stuck = new HashSet<>();
  private final Set<Set<String>> tried = new HashSet<>();
  private final Map<String, Blocked> refusals = new HashMap<>();
  private int failures;

  Replacements(
      Simulation simulation,
      NodeLedger nodes,
      Market market,
      CostBound bound,
      Stepper stepper,
      StepSequence sequence,
      int maxMoves,
      long effort) {
    this.simulation = simulation;
    this.nodes = nodes;
    this.bound = bound;
    this.stepper = stepper;
    this.planner = new BatchPlanner(simulation, nodes, market, sequence, effort);
    this.maxMoves = maxMoves;
    this.batchSize = Math.max(LEAST_BATCH, simulation.state().nodeCount() / 10);
  }

  /** Returns why a node was last found not to be replaceable, if that is more than its price. */
  Optional<Blocked> refusal(String node) {
    return Optional.ofNullable(refusals.get(node));
  }

  /** Replaces what it can, among the nodes that agree in their taints and in some labels. */
  void run(List<String> keys) {
    Map<Object, List<DrainCandidate>> cohorts = new LinkedHashMap<>();
    for (DrainCandidate candidate : nodes.candidates()) {
      Node node = simulation.at(candidate.slot()).node();
      if (stepper.obstacle(candidate).isEmpty()) {
        cohorts
            .computeIfAbsent(
                List.of(node.taints(), node.labels().only(keys::contains)),
                unused -> new ArrayList<>())
            .add(candidate);
      }
    }
    failures = 0;
    stuck.clear();
    batches.clear();
    cohorts.values().forEach(cohort -> cut(cohort, !keys.isEmpty()));
    while (!batches.isEmpty() && failures < MAX_FAILURES && !isSpent()) {
      replace(batches.remove());
    }
  }

  /** Returns whether the effort or the time has run out. */
  boolean isSpent() {
    return planner.effortLeft() <= 0 || simulation.deadline().isSpent();
  }

  /** Returns whether either has, without a look at the clock. */
  boolean ranOut() {
    return planner.effortLeft() <= 0 || simulation.deadline().ranOut();
  }

  private void cut(List<DrainCandidate> cohort, boolean byYield) {
    ToDoubleFunction<DrainCandidate> own = node -> yieldOf(List.of(node));
    cohort.sort(Comparator.comparingDouble(own).reversed());
    for (int first = 0, end = 1; first < cohort.size(); end++) {
      if (end == cohort.size()
          || end - first == batchSize
          || (byYield
              && own.applyAsDouble(cohort.get(end))
                  < LEAST_SHARE_OF_YIELD * own.applyAsDouble(cohort.get(first)))) {
        enqueue(cohort.subList(first, end), 0);
        first = end;
      }
    }
  }

  /** Returns the most that replacing some nodes might save for each move. */
  private double yieldOf(List<DrainCandidate> batch) {
    return Math.max(0, bound.waste(batch)) / Math.max(1, BatchPlanner.podsOn(batch));
  }

  private void enqueue(List<DrainCandidate> batch, int halvings) {
    if (!batch.isEmpty()) {
      batches.add(new Batch(batch, halvings, yieldOf(batch)));
    }
  }

  /** Tries as much of a batch as may go together, and queues what is worth another try. */
  private void replace(Batch next) {
    List<DrainCandidate> wanted = current(next.nodes());
    List<Blocked> parted = new ArrayList<>();
    List<DrainCandidate> batch = stepper.admissible(wanted, parted::add);
    Set<String> names = batch.stream().map(DrainCandidate::name).collect(Collectors.toSet());
    enqueue(
        next.nodes().stream().skip(1).filter(node -> !names.contains(node.name())).toList(),
        next.halvings());
    double least = batch.size() > LEAST_BATCH ? LEAST_WASTE : LEAST_SMALL_WASTE;
    if (bound.waste(batch) <= least * planner.cost(batch).doubleValue()) {
      return;
    }
    boolean untried = tried.add(names);
    Optional<Blocked> blocked = untried ? attempt(batch) : dearer(batch);
    if (blocked.isEmpty()) {
      failures = 0;
      return;
    }
    failures += untried ? 1 + batch.size() / LEAST_BATCH : 0;
    Blocked why = blocked.get();
    if (why.cause() == Cause.NO_ROOM) {
      refusals.put(why.node(), why);
      stuck.add(why.node());
      enqueue(
          batch.stream().filter(node -> !stuck.contains(node.name())).toList(), next.halvings());
      return;
    }
    if (why.cause() != Cause.NO_SAVING) {
      refuse(batch, why);
    } else if (untried && !parted.isEmpty() && planner.saves(planner.plan(wanted), wanted)) {
      // What parts the nodes is then what keeps the money.
      refuse(wanted, parted.get(0));
    }
    if (batch.size() > 1
        && (why.cause() != Cause.NO_SAVING || bound.waste(batch) > WORTH_HALVING * bound.total())) {
      enqueue(batch.subList(0, batch.size() / 2), next.halvings() + 1);
      // The later nodes promise less, so only a few are worth a try without the others.
      if (batch.size() <= LEAST_BATCH || why.cause() != Cause.NO_SAVING) {
        enqueue(batch.subList(batch.size() / 2, batch.size()), next.halvings() + 1);
      }
    }
  }

  /** Returns the nodes as they are now, as far as the most moves and the effort allow. */
  private List<DrainCandidate> current(List<DrainCandidate> batch) {
    List<DrainCandidate> current = new ArrayList<>();
    long moves = 0;
    for (DrainCandidate old : batch) {
      DrainCandidate node = nodes.candidate(simulation.at(old.slot()));
      moves += node.pods().size();
      if (moves <= Math.min(maxMoves, planner.effortLeft()) || current.isEmpty()) {
        current.add(node);
      }
    }
    return current;
  }

  private void refuse(List<DrainCandidate> batch, Blocked why) {
    for (DrainCandidate node : batch) {
      refusals.put(node.name(), new Blocked(node.name(), why.cause(), why.reason(), why.waits()));
    }
  }

  private Optional<Blocked> attempt(List<DrainCandidate> batch) {
    ScaleUpPlan plan = planner.plan(batch);
    if (!planner.saves(plan, batch)) {
      return whyNot(plan, batch);
    }
    List<DrainCandidate> fewer = withoutLikeForLike(batch, plan);
    if (!fewer.isEmpty() && fewer.size() < batch.size()) {
      ScaleUpPlan other = planner.plan(fewer);
      if (planner.saves(other, fewer)
          && planner.savings(other, fewer).compareTo(planner.savings(plan, batch)) >= 0
          && planner.carryOut(other, fewer).isEmpty()) {
        return Optional.empty();
      }
    }
    return planner.carryOut(plan, batch);
  }

  /** Leaves out a group's best node for each that a plan buys of that very group. */
  private static List<DrainCandidate> withoutLikeForLike(
      List<DrainCandidate> batch, ScaleUpPlan plan) {
    List<String> again = new ArrayList<>();
    plan.newNodes().forEach(added -> again.add(added.group().name()));
    List<DrainCandidate> fewer = new ArrayList<>(batch);
    for (int i = batch.size() - 1; i >= 0; i--) {
      if (again.remove(requireNonNull(batch.get(i).group()).name())) {
        fewer.remove(i);
      }
    }
    return fewer;
  }

  private static Optional<Blocked> dearer(List<DrainCandidate> batch) {
    return Optional.of(noSaving(batch.get(0).name()));
  }

  static Blocked noSaving(String node) {
    return new Blocked(node, Cause.NO_SAVING, "no cheaper place was found for its pods");
  }

  /** Also sets aside each node with a pod that found no place. */
  private Optional<Blocked> whyNot(ScaleUpPlan plan, List<DrainCandidate> batch) {
    Optional<ReachedLimit> limit =
        plan.stoppedBy().stream().filter(each -> each.kind() != ReachedLimit.Kind.TIME).findFirst();
    if (limit.isPresent()) {
      return Optional.of(Stepper.atLimit(batch.get(0).name(), limit.get()));
    }
    if (batch.size() == 1 || plan.unschedulable().isEmpty()) {
      return dearer(batch);
    }
    Map<String, DrainCandidate> sources = BatchPlanner.sources(batch);
    Blocked last = null;
    for (Unplaced left : plan.unschedulable()) {
      String node = requireNonNull(sources.get(left.pod().id())).name();
      last =
          new Blocked(
              node,
              Cause.NO_ROOM,
              "pod " + left.pod().id() + " fits on no other node, present or cheaper");
      refusals.put(node, last);
      stuck.add(node);
    }
    return Optional.ofNullable(last);
  }
}
