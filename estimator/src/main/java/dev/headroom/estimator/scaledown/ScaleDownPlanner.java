package dev.headroom.estimator.scaledown;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.NodeGroup;
import dev.headroom.core.Pod;
import dev.headroom.estimator.Limits;
import dev.headroom.estimator.Placement;
import dev.headroom.estimator.internal.Budget;
import dev.headroom.estimator.internal.PodWarnings;
import dev.headroom.estimator.internal.Simulation;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.snapshot.ClusterSnapshot;
import dev.headroom.snapshot.internal.NodeState;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds nodes that can all be removed together, by draining each in turn in a fork.
 *
 * <p>It tries up to three rankings of the nodes, and keeps the plan that saves the most money, then
 * removes the most nodes, then has the fewest moves. That is a heuristic: a better plan may exist.
 *
 * <p>Immutable and thread-safe. The cost is a few microseconds for each pod that moves.
 */
public final class ScaleDownPlanner {
  private static final Logger LOG = LoggerFactory.getLogger(ScaleDownPlanner.class);

  private final PredicateChecker checker;
  private final Limits limits;

  /** Makes a planner with no limit on time. */
  public ScaleDownPlanner(PredicateChecker checker) {
    this(checker, Limits.DEFAULT);
  }

  /** Makes a planner that returns a partial plan when its time is up. */
  public ScaleDownPlanner(PredicateChecker checker, Limits limits) {
    this.checker = checker;
    this.limits = limits;
  }

  /** Plans a scale-down. Disruption budgets are read from the snapshot's objects. */
  public ScaleDownPlan plan(ClusterSnapshot snapshot, ScaleDownRequest request) {
    try (Simulation simulation = new Simulation(snapshot, checker, new Budget(limits))) {
      List<Candidate> candidates = candidates(simulation, request);
      Sweep best = bestSweep(simulation, candidates, request);
      List<ScaleDownPlan.Removal> removals = best.removals();
      LOG.debug("{} of {} nodes can go", removals.size(), candidates.size());
      boolean priced = candidates.stream().anyMatch(candidate -> candidate.price().isPresent());
      List<Pod> moved =
          removals.stream()
              .flatMap(removal -> removal.moves().stream())
              .map(Placement::pod)
              .toList();
      return new ScaleDownPlan(
          removals,
          best.blocked(),
          priced ? OptionalDouble.of(best.savings()) : OptionalDouble.empty(),
          simulation.budget().stoppedBy(),
          new PodWarnings(checker).addAll(moved).toList());
    }
  }

  private static List<Candidate> candidates(Simulation simulation, ScaleDownRequest request) {
    Budgets budgets = new Budgets(simulation.state().objects());
    DrainRules rules = new DrainRules(request, budgets);
    List<Candidate> candidates = new ArrayList<>();
    for (NodeState node : simulation.state().nodes()) {
      NodeGroup group =
          request.groups.stream()
              .filter(each -> each.contains(node.node()))
              .findFirst()
              .orElse(null);
      candidates.add(Candidate.of(node, group, budgets, rules.check(node)));
    }
    return candidates;
  }

  private static Sweep bestSweep(
      Simulation simulation, List<Candidate> candidates, ScaleDownRequest request) {
    List<List<Candidate>> orders = KeepOrders.of(candidates);
    int steps = (orders.size() + 1) * candidates.size();
    Sweep best = null;
    for (int round = 0;
        round <= orders.size() && (best == null || !simulation.budget().ranOut());
        round++) {
      List<Candidate> order =
          round < orders.size()
              ? orders.get(round)
              : requireNonNull(best).revisedOrder().orElse(null);
      if (order != null) {
        int behind = round * candidates.size();
        Sweep sweep =
            Sweep.run(
                simulation,
                order,
                request.pendingPods,
                done -> request.progress.progressed(behind + done, steps));
        best = best == null || sweep.isBetterThan(best) ? sweep : best;
      }
    }
    request.progress.progressed(steps, steps);
    return requireNonNull(best);
  }
}
