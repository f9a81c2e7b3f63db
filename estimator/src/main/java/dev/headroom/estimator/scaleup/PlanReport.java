package dev.headroom.estimator.scaleup;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.Pod;
import dev.headroom.core.Resources;
import dev.headroom.estimator.Placement;
import dev.headroom.estimator.StopReason;
import dev.headroom.estimator.internal.Blueprint;
import dev.headroom.estimator.internal.Packed;
import dev.headroom.estimator.internal.PodRuns;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;

/** Turns a draft into the plan that callers see. */
final class PlanReport {
  private PlanReport() {}

  static ScaleUpPlan of(Draft draft, Shortfall shortfall, Intake intake, List<String> notes) {
    Inventory inventory = draft.inventory();
    Packed packed = draft.packed();
    LowerBounds bounds =
        packed.nodes().isEmpty()
            ? LowerBounds.NONE
            : LowerBounds.of(new PlacedShapes(inventory, packed)).max(draft.bounds());
    OptionalDouble cost = inventory.costOf(packed.nodes());
    Allowance allowance = inventory.allowanceAfter(packed.nodes());
    List<ReachedLimit> stoppedBy = new ArrayList<>(shortfall.limits());
    if (inventory.simulation().budget().ranOut()) {
      stoppedBy.add(
          ReachedLimit.of(StopReason.TIME_LIMIT, inventory.simulation().budget().limits()));
    }
    List<String> warnings = new ArrayList<>(inventory.warnings());
    warnings.addAll(intake.warnings());
    warnings.addAll(notes);
    return new ScaleUpPlan(
        newNodes(inventory, packed),
        bounds.nodes(),
        cost,
        cost.isPresent() ? OptionalDouble.of(tidy(bounds.cost())) : cost,
        inventory.pools().stream().map(pool -> pool.grownBy(allowance.opened(pool))).toList(),
        packed.placements().expand(Placement::new),
        shortfall.pods(),
        List.copyOf(stoppedBy),
        draft.decisions(),
        List.copyOf(intake.setAside()),
        List.copyOf(inventory.upcoming()),
        List.copyOf(warnings));
  }

  /** Drops the digits that are only rounding error, so that a bound that is met equals the cost. */
  private static double tidy(double cost) {
    return Double.isFinite(cost)
        ? BigDecimal.valueOf(cost).round(new MathContext(8)).doubleValue()
        : 0;
  }

  private static List<NewNode> newNodes(Inventory inventory, Packed packed) {
    Map<Blueprint, Resources> overhead = new HashMap<>();
    for (Pool pool : inventory.pools()) {
      List<Pod> daemons = pool.blueprint().template().daemons();
      overhead.put(
          pool.blueprint(),
          daemons.stream().map(pod -> held(pod, 1)).reduce(Resources.NONE, Resources::plus));
    }
    Map<String, Resources> requested = new HashMap<>();
    packed
        .nodes()
        .forEach(node -> requested.put(node.node().name(), overhead.get(node.blueprint())));
    for (PodRuns.Slice<String> slice : packed.placements().slices()) {
      requested.computeIfPresent(
          slice.tag(),
          (name, sum) -> sum.plus(held(slice.pods().get(slice.first()), slice.count())));
    }
    return packed.nodes().stream()
        .map(
            node ->
                new NewNode(
                    node.node(),
                    inventory.poolOf(node).group(),
                    node.blueprint().template().daemons(),
                    requireNonNull(requested.get(node.node().name()))))
        .toList();
  }

  private static Resources held(Pod pod, int copies) {
    return pod.spec().heldRequests().with(Resources.PODS, 1).times(copies);
  }
}
