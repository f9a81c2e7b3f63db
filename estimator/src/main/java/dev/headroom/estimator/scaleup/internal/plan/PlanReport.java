package dev.headroom.estimator.scaleup.internal.plan;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.Resources;
import dev.headroom.estimator.Placement;
import dev.headroom.estimator.StopReason;
import dev.headroom.estimator.internal.scheduling.Blueprint;
import dev.headroom.estimator.internal.scheduling.Packed;
import dev.headroom.estimator.internal.scheduling.PodRuns;
import dev.headroom.estimator.scaleup.NewNode;
import dev.headroom.estimator.scaleup.ReachedLimit;
import dev.headroom.estimator.scaleup.ScaleUpPlan;
import dev.headroom.estimator.scaleup.internal.supply.NodeSupply;
import dev.headroom.estimator.scaleup.internal.supply.RemainingGrowth;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;

/** Turns a draft into the plan that callers see. */
public final class PlanReport {
  /** A node's requests before and after it took some copies of a pod. */
  private record Addition(
      Resources before, Resources each, int copies, Resources added, Resources after) {
    Addition(Resources before, Resources each, int copies, Resources added) {
      this(before, each, copies, added, before.plus(added));
    }
  }

  private PlanReport() {}

  public static ScaleUpPlan of(
      CandidatePlan draft, Shortfall shortfall, PodsToPlan toPlan, List<String> notes) {
    LowerBounds bounds =
        draft.packed().nodes().isEmpty()
            ? LowerBounds.NONE
            : LowerBounds.of(new PlacedShapes(draft.supply(), draft.packed())).max(draft.bounds());
    return of(draft, shortfall, toPlan, notes, bounds);
  }

  /** Returns a plan whose lower bounds are 0. */
  public static ScaleUpPlan withoutBounds(CandidatePlan draft, PodsToPlan toPlan) {
    return of(draft, Shortfall.of(draft), toPlan, List.of(), LowerBounds.NONE);
  }

  private static ScaleUpPlan of(
      CandidatePlan draft,
      Shortfall shortfall,
      PodsToPlan toPlan,
      List<String> notes,
      LowerBounds bounds) {
    NodeSupply supply = draft.supply();
    Packed packed = draft.packed();
    OptionalDouble cost = supply.costOf(packed.nodes());

    List<ReachedLimit> stoppedBy = new ArrayList<>(shortfall.limits());
    if (draft.fellBack()) {
      stoppedBy.add(
          new ReachedLimit(
              ReachedLimit.Kind.TIME,
              ReachedLimit.PACKING,
              "the time limit is reached, so this is the first-fit plan; the scheduler may need more nodes"));
    } else if (supply.simulation().deadline().ranOut()) {
      stoppedBy.add(
          RemainingGrowth.limitFor(StopReason.TIME_LIMIT, supply.simulation().deadline().limits()));
    }
    List<String> warnings = new ArrayList<>(supply.warnings());
    warnings.addAll(toPlan.warnings());
    warnings.addAll(notes);
    return new ScaleUpPlan(
        newNodes(supply, packed),
        bounds.nodes(),
        cost,
        cost.isPresent() ? OptionalDouble.of(tidy(bounds.cost())) : cost,
        supply.growthBy(packed.nodes()),
        packed.placements().expand(Placement::new),
        shortfall.pods(),
        List.copyOf(stoppedBy),
        draft.decisions(),
        List.copyOf(toPlan.setAside()),
        List.copyOf(supply.upcoming()),
        List.copyOf(warnings));
  }

  /** Drops the digits that are only rounding error, so that a bound that is met equals the cost. */
  private static double tidy(double cost) {
    return Double.isFinite(cost)
        ? BigDecimal.valueOf(cost).round(new MathContext(8)).doubleValue()
        : 0;
  }

  private static List<NewNode> newNodes(NodeSupply supply, Packed packed) {
    Map<Blueprint, Resources> overhead = new HashMap<>();

    Map<String, Resources> requested = new HashMap<>();
    for (Packed.Opened node : packed.nodes()) {
      requested.put(
          node.node().name(), overhead.computeIfAbsent(node.blueprint(), PlanReport::overhead));
    }
    // Slices in a row mostly add the same pods to nodes that are filled alike, and share one sum.
    Addition last = null;
    for (PodRuns.Slice<String> slice : packed.placements().slices()) {
      Resources before = requested.get(slice.tag());
      if (before != null) {
        Resources each = slice.pods().get(slice.first()).spec().heldRequests();
        if (last == null || last.copies() != slice.count() || !last.each().equals(each)) {
          last = new Addition(before, each, slice.count(), held(each, slice.count()));
        } else if (!last.before().equals(before)) {
          last = new Addition(before, each, slice.count(), last.added());
        }
        requested.put(slice.tag(), last.after());
      }
    }
    return packed.nodes().stream()
        .map(
            node ->
                new NewNode(
                    node.node(),
                    supply.poolOf(node).group(),
                    node.blueprint().template().daemons(),
                    requireNonNull(requested.get(node.node().name()))))
        .toList();
  }

  private static Resources overhead(Blueprint blueprint) {
    return blueprint.template().daemons().stream()
        .map(pod -> held(pod.spec().heldRequests(), 1))
        .reduce(Resources.NONE, Resources::plus);
  }

  private static Resources held(Resources each, int copies) {
    return each.with(Resources.PODS, 1).times(copies);
  }
}
