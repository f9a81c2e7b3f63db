package dev.headroom.estimator.scaleup;

import dev.headroom.estimator.PodGroup;
import dev.headroom.estimator.internal.scheduling.Backtracking;
import dev.headroom.estimator.scaleup.internal.cheapest.CheapestPacking;
import dev.headroom.estimator.scaleup.internal.plan.CandidatePlan;
import dev.headroom.estimator.scaleup.internal.plan.FirstFitSearch;
import dev.headroom.estimator.scaleup.internal.scored.SchedulerPacking;
import dev.headroom.estimator.scaleup.internal.supply.GrowableGroup;
import dev.headroom.estimator.scaleup.internal.supply.NodeSupply;
import dev.headroom.estimator.scaleup.internal.tight.TightPacking;
import java.util.List;
import java.util.function.UnaryOperator;

/** How pods are laid out on the new nodes, which decides how many are needed. Immutable. */
public abstract class PackingMode {
  /** How much longer {@link #tight} searches than {@link #cheapest}, before its solver starts. */
  private static final int TIGHT_EFFORT = 30;

  /** Up to this many pods times nodes, {@link #tight} tries the scheduler's way too. */
  private static final long SMALL_PLAN = 100_000;

  private static final PackingMode FIRST_FIT = by(PackingMode::firstFit);
  private static final PackingMode CHEAPEST = by(CheapestPacking::plan);

  private interface Strategy {
    CandidatePlan plan(FirstFitSearch search, List<PodGroup> pods, List<PodGroup> together);
  }

  PackingMode() {}

  /** Returns the autoscalers' way: large pods first, each on the first node that takes it. */
  public static PackingMode firstFit() {
    return FIRST_FIT;
  }

  /**
   * Returns the quick search for the lowest cost, or for the least capacity if no group has a
   * price. It keeps to the groups' priorities, and serves thousands of groups in time that is
   * linear in the pods. Its plan holds only if pods are placed as planned.
   */
  public static PackingMode cheapest() {
    return CHEAPEST;
  }

  /**
   * Returns {@link #cheapest()} with a longer or shorter search.
   *
   * @param effort a multiple of the usual
   * @throws IllegalArgumentException unless it is above 0
   */
  public static PackingMode cheapest(double effort) {
    if (!(effort > 0)) {
      throw new IllegalArgumentException("the effort must be above 0, but is " + effort);
    }
    return by(
        (search, pods, together) ->
            CheapestPacking.improve(CheapestPacking.start(search, pods, together), effort));
  }

  /**
   * Returns the search for the fewest nodes, or for the lowest cost if the groups have prices. It
   * is never worse than {@link #firstFit} or {@link #cheapest}, but its plan holds only if pods are
   * placed as planned.
   *
   * @param solver such as {@code new ColumnGeneration()}, from {@code headroom-solver}
   */
  public static PackingMode tight(PackingSolver solver) {
    return by(
        (search, pods, together) ->
            tight(CheapestPacking.start(search, pods, together), pods, new TightPacking(solver)));
  }

  private static CandidatePlan tight(
      CandidatePlan first, List<PodGroup> pods, TightPacking solving) {
    NodeSupply supply = first.supply();
    boolean fewGroups = CheapestPacking.hasFewGroups(supply);
    boolean priced = supply.pools().stream().anyMatch(GrowableGroup::isPriced);
    boolean small =
        ((long) supply.slots().length + first.packed().nodes().size()) * Backtracking.count(pods)
            <= SMALL_PLAN;
    if (fewGroups && !priced && !small) {
      // The long search is for the cheapest mix. For the fewest nodes, the solver does better.
      CandidatePlan solved = solving.repack(first);
      return solved.packed().nodes().size() <= solved.bounds().nodes()
          ? solved
          : TightPacking.better(solved, CheapestPacking.improve(first, 1));
    }
    CandidatePlan best = CheapestPacking.improve(CheapestPacking.improve(first, 1), TIGHT_EFFORT);
    if (fewGroups && small) {
      best = TightPacking.better(best, SchedulerPacking.repack(first));
    }
    return amongGroupsInUse(best, solving::repack);
  }

  /**
   * Returns the scheduler's way: all new nodes are there from the start, and each pod in the queue
   * goes to its best-scoring node. The count works, and one node fewer in any group does not. It
   * costs O(pods × nodes) for each of O(groups × log nodes) trials.
   */
  public static PackingMode scheduler() {
    return by(
        (search, pods, together) ->
            CheapestPacking.hasFewGroups(search.supply())
                ? SchedulerPacking.repack(search.run(pods, together))
                : amongGroupsInUse(
                    CheapestPacking.plan(search, pods, together), SchedulerPacking::repack));
  }

  /** A NodePool's offerings are too many for every round to try. */
  private static CandidatePlan firstFit(
      FirstFitSearch search, List<PodGroup> pods, List<PodGroup> together) {
    return search.supply().pools().stream().anyMatch(each -> each.group().pool() != null)
        ? CheapestPacking.start(search, pods, together)
        : search.run(pods, together);
  }

  private static CandidatePlan amongGroupsInUse(
      CandidatePlan plan, UnaryOperator<CandidatePlan> repack) {
    return repack.apply(plan.among(CheapestPacking.inUse(plan))).among(plan.supply());
  }

  private static PackingMode by(Strategy strategy) {
    return new PackingMode() {
      @Override
      CandidatePlan plan(FirstFitSearch search, List<PodGroup> pods, List<PodGroup> together) {
        return strategy.plan(search, pods, together);
      }
    };
  }

  /** Returns the plan to report. It must be settled, and leave the simulation as it was. */
  abstract CandidatePlan plan(FirstFitSearch search, List<PodGroup> pods, List<PodGroup> together);
}
