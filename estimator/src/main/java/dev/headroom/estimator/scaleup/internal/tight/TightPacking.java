package dev.headroom.estimator.scaleup.internal.tight;

import dev.headroom.core.Pod;
import dev.headroom.estimator.PodGroup;
import dev.headroom.estimator.internal.scheduling.Deadline;
import dev.headroom.estimator.internal.scheduling.Gang;
import dev.headroom.estimator.internal.scheduling.Packed;
import dev.headroom.estimator.internal.scheduling.PodRuns;
import dev.headroom.estimator.internal.scheduling.Scheduler;
import dev.headroom.estimator.scaleup.PackingSolution;
import dev.headroom.estimator.scaleup.PackingSolver;
import dev.headroom.estimator.scaleup.internal.expansion.PendingPods;
import dev.headroom.estimator.scaleup.internal.plan.CandidatePlan;
import dev.headroom.estimator.scaleup.internal.plan.LowerBounds;
import dev.headroom.estimator.scaleup.internal.plan.PlacedShapes;
import dev.headroom.estimator.scaleup.internal.plan.Seating;
import dev.headroom.estimator.scaleup.internal.supply.GrowableGroup;
import dev.headroom.estimator.scaleup.internal.supply.NodeSupply;
import dev.headroom.estimator.scaleup.internal.supply.RemainingGrowth;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.function.ToDoubleFunction;

/** Moves a plan's pods to the nodes that a solver chose. */
public final class TightPacking {
  private static final double SAME_COST = 1e-9;

  private final PackingSolver solver;

  public TightPacking(PackingSolver solver) {
    this.solver = solver;
  }

  /**
   * Returns the second plan if it places as many pods for less, or on fewer nodes if no cost is
   * known.
   */
  public static CandidatePlan better(CandidatePlan plan, CandidatePlan other) {
    OptionalDouble cost = plan.supply().costOf(plan.packed().nodes());
    OptionalDouble otherCost = other.supply().costOf(other.packed().nodes());
    boolean cheaper =
        cost.isPresent()
            ? otherCost.orElse(Double.POSITIVE_INFINITY) < cost.getAsDouble()
            : other.packed().nodes().size() < plan.packed().nodes().size();
    return cheaper && !other.fellBack() && plan.isCoveredBy(other.packed()) ? other : plan;
  }

  public CandidatePlan repack(CandidatePlan firstFit) {
    if (firstFit.packed().nodes().isEmpty()) {
      return firstFit;
    }
    CandidatePlan more = withPodsThatLimitsKeptOut(firstFit);
    boolean placesMore = more.packed().placements().size() > firstFit.packed().placements().size();
    return placesMore ? more : improve(firstFit, firstFit.packed());
  }

  private CandidatePlan withPodsThatLimitsKeptOut(CandidatePlan firstFit) {
    NodeSupply supply = firstFit.supply();
    Packed packed = firstFit.packed();
    RemainingGrowth remaining = supply.remainingAfter(packed.nodes());
    PodRuns<String> wanted = new PodRuns<>();
    packed.placements().slices().forEach(s -> wanted.add(s.pods(), s.first(), s.count(), s.tag()));
    List<PodGroup> hopeless = new ArrayList<>();
    for (PendingPods left : PendingPods.of(packed.leftovers(), supply)) {
      if (!Gang.includes(left.group())
          && left.pools().stream()
              .anyMatch(pool -> remaining.room(supply.pools().get(pool)) == 0)) {
        wanted.add(left.group().pods(), 0, left.count(), TightModel.NO_NODE);
      } else {
        hopeless.add(left.group());
      }
    }
    return wanted.size() == packed.placements().size()
        ? firstFit
        : improve(firstFit, new Packed(packed.nodes(), wanted, hopeless, false, false));
  }

  /** Searches for a better place for each pod in the placements of {@code wanted}. */
  private CandidatePlan improve(CandidatePlan firstFit, Packed wanted) {
    NodeSupply supply = firstFit.supply();
    Deadline deadline = supply.simulation().deadline();
    Packed before = firstFit.packed();
    boolean samePods = wanted.placements().size() == before.placements().size();
    PlacedShapes shapes = new PlacedShapes(supply, wanted);
    boolean byPrice = shapes.usablePools().stream().allMatch(GrowableGroup::isPriced);
    ToDoubleFunction<Packed> cost =
        packed ->
            byPrice
                ? supply.costOf(packed.nodes()).orElse(Double.POSITIVE_INFINITY)
                : packed.nodes().size();
    LowerBounds simple = LowerBounds.of(shapes);
    double least = byPrice ? simple.cost() : simple.nodes();
    if (deadline.isSpent() || (samePods && cost.applyAsDouble(before) <= least + SAME_COST)) {
      return firstFit;
    }
    TightModel model = new TightModel(supply, shapes, wanted, byPrice);
    PackingSolution solution = solver.solve(model.problem(), deadline::isSpent);
    double proved =
        model.isRelaxation() && supply.hasEveryUsefulGroup() ? solution.lowerBound() : 0;
    LowerBounds bounds =
        byPrice
            ? new LowerBounds(0, proved)
            : new LowerBounds((int) Math.ceil(proved - SAME_COST), 0);
    Packed after =
        firstFit.repack(scheduler -> realise(firstFit, wanted, model, solution, scheduler));
    double saving = cost.applyAsDouble(before) - cost.applyAsDouble(after);
    boolean better =
        after.placements().size() > before.placements().size()
            || saving > SAME_COST
            || (saving > -SAME_COST && after.nodes().size() < before.nodes().size());
    if (!better || !firstFit.isCoveredBy(after) || !supply.packer().keepsGangs(after)) {
      return firstFit.with(before, samePods ? bounds : LowerBounds.NONE);
    }
    return firstFit.with(after, placesAll(after, wanted) ? bounds : LowerBounds.NONE);
  }

  /** A bound holds only for a packing that leaves out none of the pods that it is about. */
  private static boolean placesAll(Packed packed, Packed wanted) {
    Set<Pod> notWanted = new HashSet<>();
    if (!packed.leftovers().isEmpty()) {
      wanted.leftovers().forEach(group -> notWanted.addAll(group.pods()));
    }
    return packed.leftovers().stream().allMatch(group -> notWanted.containsAll(group.pods()));
  }

  private static List<PodGroup> realise(
      CandidatePlan firstFit,
      Packed wanted,
      TightModel model,
      PackingSolution solution,
      Scheduler scheduler) {
    List<PodGroup> left =
        seating(firstFit.supply(), model, solution, scheduler).seat(wanted, model::itemOf);
    left.addAll(wanted.leftovers());
    return left.isEmpty() ? left : firstFit.rounds().run(scheduler, left);
  }

  /**
   * Opens the solution's nodes, as far as the limits allow: a solver is not trusted to keep them.
   */
  private static Seating seating(
      NodeSupply supply, TightModel model, PackingSolution solution, Scheduler scheduler) {
    Seating seats = new Seating(scheduler);
    RemainingGrowth remaining = supply.remainingAfter(List.of());
    int[] used = new int[model.problem().binTypes().size()];
    for (PackingSolution.Bins bins : solution.bins()) {
      TightModel.Kind kind = model.kind(bins.binType());
      GrowableGroup pool = kind.pool();
      int available =
          pool == null ? kind.present().size() - used[bins.binType()] : remaining.room(pool);
      for (int i = Math.min(bins.count(), available); i > 0; i--) {
        String node =
            pool == null
                ? kind.present().get(used[bins.binType()]++).name()
                : scheduler.open(pool.blueprint());
        if (pool != null) {
          remaining.charge(pool);
        }
        bins.contents().forEach((item, count) -> seats.reserve(node, item, count));
      }
    }
    return seats;
  }
}
