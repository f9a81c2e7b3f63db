package dev.headroom.estimator.scaleup;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.Pod;
import dev.headroom.estimator.PodGroup;
import dev.headroom.estimator.internal.Budget;
import dev.headroom.estimator.internal.Packed;
import dev.headroom.estimator.internal.PackingAttempt;
import dev.headroom.estimator.internal.PodRuns;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/**
 * Moves a first-fit plan's pods to the nodes that a solver chose. They keep their order and their
 * zones, so spread and affinity see the same counts at each step as they did before.
 */
final class TightPacking extends PackingMode {
  private static final double SAME_COST = 1e-9;

  private final PackingSolver solver;

  /** Places for an item's pods on one node. */
  private static final class Seats {
    final int slot;
    int free;

    Seats(int slot, int free) {
      this.slot = slot;
      this.free = free;
    }
  }

  TightPacking(PackingSolver solver) {
    this.solver = solver;
  }

  @Override
  Draft repack(Draft firstFit) {
    if (firstFit.packed().nodes().isEmpty()) {
      return firstFit;
    }
    Draft more = withPodsThatLimitsKeptOut(firstFit);
    boolean placesMore = more.packed().placements().size() > firstFit.packed().placements().size();
    return placesMore ? more : improve(firstFit, firstFit.packed());
  }

  private Draft withPodsThatLimitsKeptOut(Draft firstFit) {
    Inventory inventory = firstFit.inventory();
    Packed packed = firstFit.packed();
    Allowance allowance = inventory.allowanceAfter(packed.nodes());
    PodRuns<String> wanted = new PodRuns<>();
    packed.placements().slices().forEach(s -> wanted.add(s.pods(), s.first(), s.count(), s.tag()));
    List<PodGroup> hopeless = new ArrayList<>();
    for (Waiting left : Waiting.of(packed.leftovers(), inventory)) {
      if (left.pools().stream()
          .anyMatch(pool -> allowance.room(inventory.pools().get(pool)) == 0)) {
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
  private Draft improve(Draft firstFit, Packed wanted) {
    Inventory inventory = firstFit.inventory();
    Budget budget = inventory.simulation().budget();
    Packed before = firstFit.packed();
    boolean samePods = wanted.placements().size() == before.placements().size();
    PlacedShapes shapes = new PlacedShapes(inventory, wanted);
    boolean byPrice = shapes.usablePools().stream().allMatch(Pool::isPriced);
    ToDoubleFunction<Packed> cost =
        packed ->
            byPrice
                ? inventory.costOf(packed.nodes()).orElse(Double.POSITIVE_INFINITY)
                : packed.nodes().size();
    LowerBounds simple = LowerBounds.of(shapes);
    double least = byPrice ? simple.cost() : simple.nodes();
    if (budget.isSpent() || (samePods && cost.applyAsDouble(before) <= least + SAME_COST)) {
      return firstFit;
    }
    TightModel model = new TightModel(inventory, shapes, wanted, byPrice);
    PackingSolution solution = solver.solve(model.problem(), budget::isSpent);
    double proved = model.isRelaxation() ? solution.lowerBound() : 0;
    LowerBounds bounds =
        byPrice
            ? new LowerBounds(0, proved)
            : new LowerBounds((int) Math.ceil(proved - SAME_COST), 0);
    Packed after = firstFit.repack(packing -> realise(firstFit, wanted, model, solution, packing));
    double saving = cost.applyAsDouble(before) - cost.applyAsDouble(after);
    boolean better =
        after.placements().size() > before.placements().size()
            || saving > SAME_COST
            || (saving > -SAME_COST && after.nodes().size() < before.nodes().size());
    if (!better || !firstFit.isCoveredBy(after)) {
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
      Draft firstFit,
      Packed wanted,
      TightModel model,
      PackingSolution solution,
      PackingAttempt packing) {
    List<Deque<Seats>> seats = seatsByItem(firstFit.inventory(), model, solution, packing);
    List<PodGroup> left = new ArrayList<>();
    List<PodRuns.Slice<String>> slices = wanted.placements().slices();
    for (int i = 0; i < slices.size(); i++) {
      PodRuns.Slice<String> slice = slices.get(i);
      int next = slice.first();
      int end = next + slice.count();
      if (model.itemOf(i) == TightModel.STAYS) {
        int slot = requireNonNull(packing.simulation().state().node(slice.tag())).slot();
        next += packing.placeOn(slot, slice.pods(), next, slice.count());
      } else {
        Deque<Seats> open = seats.get(model.itemOf(i));
        while (next < end && !open.isEmpty()) {
          Seats first = open.getFirst();
          int count = Math.min(first.free, end - next);
          int placed = packing.placeOn(first.slot, slice.pods(), next, count);
          next += placed;
          first.free -= placed;
          if (first.free == 0 || placed < count) {
            open.removeFirst();
          }
        }
      }
      if (next < end) {
        left.add(PodGroup.ofAlike(slice.pods().subList(next, end)));
      }
    }
    left.addAll(wanted.leftovers());
    return left.isEmpty() ? left : firstFit.rounds().run(packing, left);
  }

  /**
   * Opens the solution's nodes, as far as the limits allow: a solver is not trusted to keep them.
   */
  private static List<Deque<Seats>> seatsByItem(
      Inventory inventory, TightModel model, PackingSolution solution, PackingAttempt packing) {
    List<Deque<Seats>> seats =
        Stream.<Deque<Seats>>generate(ArrayDeque::new)
            .limit(model.problem().items().size())
            .toList();
    Allowance allowance = inventory.allowanceAfter(List.of());
    int[] used = new int[model.problem().binTypes().size()];
    for (PackingSolution.Bins bins : solution.bins()) {
      TightModel.Kind kind = model.kind(bins.binType());
      Pool pool = kind.pool();
      int available =
          pool == null ? kind.present().size() - used[bins.binType()] : allowance.room(pool);
      for (int i = Math.min(bins.count(), available); i > 0; i--) {
        int slot =
            pool == null
                ? kind.present().get(used[bins.binType()]++).slot()
                : packing.open(pool.blueprint());
        if (pool != null) {
          allowance.charge(pool);
        }
        bins.contents().forEach((item, count) -> seats.get(item).add(new Seats(slot, count)));
      }
    }
    return seats;
  }
}
