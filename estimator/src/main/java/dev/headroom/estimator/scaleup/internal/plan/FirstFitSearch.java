package dev.headroom.estimator.scaleup.internal.plan;

import dev.headroom.estimator.PodGroup;
import dev.headroom.estimator.internal.scheduling.Backtracking;
import dev.headroom.estimator.internal.scheduling.Deadline;
import dev.headroom.estimator.internal.scheduling.Gang;
import dev.headroom.estimator.internal.scheduling.Packed;
import dev.headroom.estimator.internal.scheduling.Partners;
import dev.headroom.estimator.internal.scheduling.PodQueue;
import dev.headroom.estimator.internal.scheduling.Scheduler;
import dev.headroom.estimator.internal.scheduling.Workers;
import dev.headroom.estimator.scaleup.Expander;
import dev.headroom.estimator.scaleup.internal.expansion.DirectGrowth;
import dev.headroom.estimator.scaleup.internal.expansion.ExpansionLoop;
import dev.headroom.estimator.scaleup.internal.expansion.PendingPods;
import dev.headroom.estimator.scaleup.internal.supply.NodeSupply;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Finds the first-fit plan: by the expanders' rounds, and by other ways where those leave pods. */
public record FirstFitSearch(NodeSupply supply, List<Expander> chain, Workers workers) {
  public static final List<Expander> USUAL_CHAIN =
      List.of(Expander.PRIORITY, Expander.PRICE, Expander.LEAST_WASTE);

  /** Placing one unit first can strand another, which then goes first too. */
  private static final int MAX_REPAIRS = 3;

  /**
   * Returns the plan that leaves the fewest pods.
   *
   * @param together some of the pods that are wanted whole, or none
   */
  public CandidatePlan run(List<PodGroup> pods, List<PodGroup> together) {
    Deadline deadline = supply.simulation().deadline();
    // The first round alone can outlast the time, so a plan that needs no rounds is made before it.
    CandidatePlan direct = deadline.end() == null ? null : direct(pods);
    CandidatePlan best = withHopelessGangsAside(CandidatePlan.firstFit(supply, rounds(), pods));
    if (best.packed().leftovers().stream()
        .anyMatch(left -> !PendingPods.spreadKeys(left.pods().get(0)).isEmpty())) {
      // Balancing may have opened a zone that is now at its maximum. With one node there and a skew
      // of 1, no zone can take more pods than that node holds.
      List<Expander> mostPodsFirst =
          Stream.concat(Stream.of(Expander.MOST_PODS), chain.stream()).toList();
      CandidatePlan unbalanced =
          CandidatePlan.firstFit(
              supply, new ExpansionLoop(supply, mostPodsFirst, workers, false), pods);
      best = unbalanced.isCoveredBy(best.packed()) ? best : unbalanced;
    }
    List<List<PodGroup>> units = new ArrayList<>();
    CandidatePlan latest = best;
    for (int repair = 0; repair < MAX_REPAIRS; repair++) {
      List<List<PodGroup>> more =
          Partners.unitsWith(
              latest.packed().leftovers(), pods, supply.simulation().state().objects());
      more.removeIf(units::contains);
      if (units.addAll(more)) {
        latest = unitsFirst(units, pods, best);
        best = better(best, latest);
      }
    }
    for (List<PodGroup> whole : List.of(possible(pods, best.packed().leftovers()), together)) {
      if (!best.packed().leftovers().isEmpty()
          && Backtracking.count(whole) > 1
          && Backtracking.count(whole) <= Backtracking.SMALL_SET) {
        best = better(best, unitsFirst(List.of(whole), pods, best));
      }
    }
    return direct != null && deadline.ranOut() && !direct.isCoveredBy(best.packed())
        ? direct
        : best;
  }

  /** A gang's turn splits the other pods' rounds, and so costs nodes, even if it places nothing. */
  private CandidatePlan withHopelessGangsAside(CandidatePlan plan) {
    List<PodGroup> possible = possible(plan.pods(), plan.packed().leftovers());
    if (possible.size() == plan.pods().size()) {
      return plan;
    }
    List<PodGroup> hopeless = new ArrayList<>(plan.pods());
    hopeless.removeAll(new HashSet<>(possible));
    ExpansionLoop rounds = rounds();
    CandidatePlan other =
        CandidatePlan.of(
            supply,
            rounds,
            plan.pods(),
            scheduler ->
                Stream.concat(rounds.run(scheduler, possible).stream(), hopeless.stream())
                    .toList());
    return plan.isCoveredBy(other.packed()) ? other : plan;
  }

  private List<PodGroup> possible(List<PodGroup> pods, List<PodGroup> left) {
    if (left.stream().noneMatch(Gang::includes)) {
      return pods;
    }
    try (Scheduler scheduler = Scheduler.firstFit(supply.simulation(), supply.slots())) {
      return new Backtracking(scheduler, new DirectGrowth(supply, scheduler, pods))
          .withoutHopelessGangs(pods, left);
    }
  }

  /** Returns the same search among other groups. */
  public FirstFitSearch among(NodeSupply other) {
    return new FirstFitSearch(other, chain, workers);
  }

  private ExpansionLoop rounds() {
    return new ExpansionLoop(supply, chain, workers, true);
  }

  private static CandidatePlan better(CandidatePlan best, CandidatePlan other) {
    return Packed.leavesFewer(other.packed().leftovers(), best.packed().leftovers()) ? other : best;
  }

  private CandidatePlan direct(List<PodGroup> pods) {
    ExpansionLoop rounds = rounds();
    return CandidatePlan.of(
        supply,
        rounds,
        pods,
        scheduler ->
            scheduler.place(
                new PodQueue(rounds.inOrder(pods).stream().map(PendingPods::group).toList()),
                new DirectGrowth(supply, scheduler, pods)));
  }

  /** Returns the plan that places some units before the rounds, or another if none has a place. */
  private CandidatePlan unitsFirst(
      List<List<PodGroup>> units, List<PodGroup> pods, CandidatePlan otherwise) {
    Function<Scheduler, List<PodGroup>> rest =
        scheduler ->
            new Backtracking(scheduler, new DirectGrowth(supply, scheduler, pods))
                .placeUnits(units, pods);
    if (supply.packer().attempt(List.of(), rest::apply).placements().size() == 0) {
      return otherwise;
    }
    ExpansionLoop rounds = rounds();
    return CandidatePlan.of(
        supply, rounds, pods, scheduler -> rounds.run(scheduler, rest.apply(scheduler)));
  }
}
