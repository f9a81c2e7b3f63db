package dev.headroom.estimator.scaleup.internal.cheapest;

import static java.util.Objects.requireNonNull;

import dev.headroom.estimator.PodGroup;
import dev.headroom.estimator.internal.scheduling.Deadline;
import dev.headroom.estimator.internal.scheduling.Packed;
import dev.headroom.estimator.internal.scheduling.Packer;
import dev.headroom.estimator.internal.scheduling.PodQueue;
import dev.headroom.estimator.internal.scheduling.Scheduler;
import dev.headroom.estimator.scaleup.internal.expansion.DirectGrowth;
import dev.headroom.estimator.scaleup.internal.expansion.OptionScores;
import dev.headroom.estimator.scaleup.internal.plan.CandidatePlan;
import dev.headroom.estimator.scaleup.internal.plan.FirstFitSearch;
import dev.headroom.estimator.scaleup.internal.plan.LowerBounds;
import dev.headroom.estimator.scaleup.internal.plan.Seating;
import dev.headroom.estimator.scaleup.internal.supply.GrowableGroup;
import dev.headroom.estimator.scaleup.internal.supply.NodeSupply;
import dev.headroom.estimator.scaleup.internal.supply.RemainingGrowth;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the new nodes' groups and their pods together. A first-fit plan on a few groups shows
 * which pods can be placed, in what order and in which zones. {@link FleetSearch} then looks for
 * cheaper nodes for the same pods, and its answer counts only once every pod has passed the filters
 * again.
 */
public final class CheapestPacking {
  /** With more groups than this, trying each in every round takes too long. */
  private static final int FEW_GROUPS = 32;

  private static final long LEAST_STEPS = 4_000_000;
  private static final long STEPS_PER_POD = 600;
  private static final long MOST_STEPS = 100_000_000;
  private static final double SAME_COST = 1e-9;

  /** What a node without a price is taken to cost, against the dearest priced one of its size. */
  private static final double UNPRICED = 10;

  private CheapestPacking() {}

  /** Returns a plan that places no fewer pods than the one that it starts from, for no more. */
  public static CandidatePlan plan(
      FirstFitSearch search, List<PodGroup> pods, List<PodGroup> together) {
    return improve(start(search, pods, together), 1);
  }

  /**
   * Returns the first-fit plan on all the groups or, if they are many, on a few that suit the pods.
   */
  public static CandidatePlan start(
      FirstFitSearch search, List<PodGroup> pods, List<PodGroup> together) {
    if (hasFewGroups(search.supply())) {
      return search.run(pods, together);
    }
    GroupShortlist shortlist = new GroupShortlist(search.supply(), pods);
    NodeSupply useful = shortlist.undominated();
    CandidatePlan first =
        withLeftovers(search.among(shortlist.bestBuys()).run(pods, together).among(useful));
    RemainingGrowth remaining = useful.remainingAfter(first.packed().nodes());
    if (first.packed().leftovers().isEmpty()
        || useful.pools().stream().allMatch(pool -> remaining.room(pool) > 0)) {
      return first;
    }
    // Large nodes can use a limit up on few pods, as when each pod needs a host of its own.
    CandidatePlan other =
        withLeftovers(search.among(shortlist.smallest()).run(pods, together).among(useful));
    return Packed.leavesFewer(other.packed().leftovers(), first.packed().leftovers())
        ? other
        : first;
  }

  public static boolean hasFewGroups(NodeSupply supply) {
    return supply.pools().size() <= FEW_GROUPS;
  }

  /** Returns the supply of a plan, cut down to the groups that it grows if it has many. */
  public static NodeSupply inUse(CandidatePlan plan) {
    NodeSupply supply = plan.supply();
    RemainingGrowth used = supply.remainingAfter(plan.packed().nodes());
    return hasFewGroups(supply) || plan.packed().nodes().isEmpty()
        ? supply
        : supply.narrowedTo(
            supply.pools().stream().filter(pool -> used.opened(pool) > 0).toList(), false);
  }

  /** Offers the pods that are left any group that the limits still allow. */
  private static CandidatePlan withLeftovers(CandidatePlan plan) {
    Packed before = plan.packed();
    if (before.leftovers().isEmpty()) {
      return plan;
    }
    NodeSupply supply = plan.supply();
    Packed after =
        supply
            .packer()
            .inspect(
                before,
                before,
                scheduler -> scheduler.result(grow(supply, scheduler, before.leftovers())));
    return Packed.leavesFewer(after.leftovers(), before.leftovers())
        ? plan.with(supply.packer().verified(after).orElse(before), LowerBounds.NONE).toppedUp()
        : plan;
  }

  private static List<PodGroup> grow(NodeSupply supply, Scheduler scheduler, List<PodGroup> pods) {
    return pods.isEmpty()
        ? pods
        : scheduler.place(new PodQueue(pods), new DirectGrowth(supply, scheduler, pods));
  }

  /** Searches for cheaper nodes for the pods of a plan, with a multiple of the usual effort. */
  public static CandidatePlan improve(CandidatePlan first, double effort) {
    NodeSupply supply = first.supply();
    Packed before = first.packed();
    Deadline deadline = supply.simulation().deadline();
    if (before.nodes().isEmpty() || deadline.isSpent()) {
      return first;
    }
    ToDoubleFunction<GrowableGroup> cost = costs(supply.pools());
    FleetModel model = new FleetModel(supply, before, cost);
    long steps =
        (long)
            (effort
                * (double)
                    Math.min(MOST_STEPS, LEAST_STEPS + STEPS_PER_POD * before.placements().size()));
    List<Bin> searched =
        new FleetSearch(model, supply.remainingAfter(List.of()), deadline, steps).run();
    ToDoubleFunction<Packed> total =
        packed -> packed.nodes().stream().map(supply::poolOf).mapToDouble(cost).sum();
    boolean priced = supply.pools().stream().anyMatch(GrowableGroup::isPriced);
    Packed best = before;
    // Smaller nodes with the same pods pass where the search has misjudged some rule.
    for (List<Bin> bins : List.of(searched, shrunk(model, supply.remainingAfter(before.nodes())))) {
      Packed after =
          Bin.cost(bins) < total.applyAsDouble(best) - SAME_COST
              ? realise(supply, before, model, bins)
              : null;
      if (after != null
          && total.applyAsDouble(after) < total.applyAsDouble(best) - SAME_COST
          && (priced || after.nodes().size() <= before.nodes().size())
          && first.isCoveredBy(after)
          && supply.packer().keepsGangs(after)) {
        best = after;
      }
    }
    return best.equals(before) ? first : withLeftovers(first.with(best, LowerBounds.NONE));
  }

  /** A missing price is never taken as zero: with no prices at all, size stands in for them. */
  private static ToDoubleFunction<GrowableGroup> costs(List<GrowableGroup> groups) {
    double[] sizes =
        groups.stream()
            .mapToDouble(each -> OptionScores.worth(each.allocatable()) + 1e-3)
            .toArray();
    double rate =
        groups.stream()
            .filter(each -> each.isPriced() && each.price() > 0)
            .mapToDouble(each -> UNPRICED * each.price() / sizes[each.index()])
            .max()
            .orElse(1);
    return group -> group.isPriced() ? group.price() : rate * sizes[group.index()];
  }

  private static List<Bin> shrunk(FleetModel model, RemainingGrowth remaining) {
    List<Bin> bins = new ArrayList<>();
    for (Bin bin : model.start) {
      GrowableGroup group = bin.type().group();
      if (group != null) {
        remaining.charge(group, -1);
        Bin smaller = bin.items().length == 0 ? bin : bin.shrunk(model.types, remaining);
        remaining.charge(requireNonNull(smaller.type().group()));
        bins.add(smaller);
      } else {
        bins.add(bin);
      }
    }
    return bins;
  }

  private static @Nullable Packed realise(
      NodeSupply supply, Packed before, FleetModel model, List<Bin> bins) {
    Packer.Script script =
        scheduler -> {
          Seating seating = new Seating(scheduler);
          for (Bin bin :
              bins.stream().sorted(Comparator.comparingInt(each -> -each.type().id())).toList()) {
            GrowableGroup group = bin.type().group();
            String node = group == null ? bin.type().node() : scheduler.open(group.blueprint());
            for (int i = 0; i < bin.items().length; i++) {
              seating.reserve(node, bin.items()[i].id, bin.items()[i].pods * bin.counts()[i]);
            }
          }
          List<PodGroup> left =
              new ArrayList<>(grow(supply, scheduler, seating.seat(before, model::itemOf)));
          left.addAll(before.leftovers());
          return left;
        };
    return supply.packer().verified(supply.packer().attempt(List.of(), script)).orElse(null);
  }
}
