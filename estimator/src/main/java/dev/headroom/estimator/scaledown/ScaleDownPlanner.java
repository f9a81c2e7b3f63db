package dev.headroom.estimator.scaledown;

import dev.headroom.core.NodeGroup;
import dev.headroom.core.Pod;
import dev.headroom.estimator.Limits;
import dev.headroom.estimator.Placement;
import dev.headroom.estimator.internal.DisruptionBudgetIndex;
import dev.headroom.estimator.internal.GroupIndex;
import dev.headroom.estimator.internal.eviction.Departures;
import dev.headroom.estimator.internal.scheduling.Deadline;
import dev.headroom.estimator.internal.scheduling.PodWarnings;
import dev.headroom.estimator.internal.scheduling.Simulation;
import dev.headroom.estimator.scaledown.ScaleDownPlan.Blocked;
import dev.headroom.estimator.scaledown.internal.DrainCandidate;
import dev.headroom.estimator.scaledown.internal.DrainRules;
import dev.headroom.estimator.scaledown.internal.Sweep;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.snapshot.ClusterSnapshot;
import dev.headroom.snapshot.internal.nodes.NodeState;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.stream.Collectors;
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
    try (Simulation simulation = new Simulation(snapshot, checker, new Deadline(limits))) {
      List<String> names = simulation.state().nodes().stream().map(NodeState::name).toList();
      Departures leaving = Departures.in(simulation);
      List<Pod> displaced = leaving.remove(simulation);
      List<DrainCandidate> candidates = candidates(simulation, request);
      Sweep best = Sweep.best(simulation, candidates, request, displaced);
      List<ScaleDownPlan.Removal> removals =
          best.removals().stream().map(ScaleDownPlanner::withReplacements).toList();
      LOG.debug("{} of {} nodes can go", removals.size(), candidates.size());
      Map<String, Blocked> blocked = new HashMap<>();
      best.blocked().forEach(each -> blocked.put(each.node(), each));
      leaving.nodes().forEach(node -> blocked.put(node.name(), best.fateOf(node)));
      Set<String> priced =
          candidates.stream()
              .filter(each -> each.price().isPresent())
              .map(DrainCandidate::name)
              .collect(Collectors.toSet());
      List<String> unpriced =
          removals.stream()
              .map(ScaleDownPlan.Removal::node)
              .filter(node -> !priced.isEmpty() && !priced.contains(node))
              .toList();
      List<String> warnings = new ArrayList<>(leaving.warnings());
      warnings.addAll(
          new PodWarnings(checker)
              .addAll(
                  removals.stream()
                      .flatMap(removal -> removal.moves().stream())
                      .map(Placement::pod)
                      .toList())
              .toList());
      if (!unpriced.isEmpty()) {
        warnings.add(
            unpriced.get(0)
                + (unpriced.size() == 1
                    ? " has"
                    : " and " + (unpriced.size() - 1) + " more nodes have")
                + " no price, so the savings leave that out");
      }
      return new ScaleDownPlan(
          removals,
          names.stream().map(blocked::get).filter(Objects::nonNull).toList(),
          priced.isEmpty() ? OptionalDouble.empty() : OptionalDouble.of(best.savings()),
          simulation.deadline().stoppedBy(),
          List.copyOf(warnings),
          unpriced);
    }
  }

  /** A pod that still names its old node would be refused by every other. */
  private static ScaleDownPlan.Removal withReplacements(ScaleDownPlan.Removal removal) {
    return new ScaleDownPlan.Removal(
        removal.node(),
        removal.moves().stream()
            .map(move -> new Placement(move.pod().replacement(), move.node()))
            .toList(),
        removal.waitsFor());
  }

  private static List<DrainCandidate> candidates(Simulation simulation, ScaleDownRequest request) {
    DisruptionBudgetIndex budgets = new DisruptionBudgetIndex(simulation.state().objects());
    DrainRules rules = new DrainRules(request, budgets, simulation.state());
    GroupIndex groups = new GroupIndex(request.groups());
    List<DrainCandidate> candidates = new ArrayList<>();
    for (NodeState node : simulation.state().nodes()) {
      NodeGroup group = groups.groupOf(node.node());
      candidates.add(DrainCandidate.of(node, group, budgets, rules.check(node, group)));
    }
    return candidates;
  }
}
