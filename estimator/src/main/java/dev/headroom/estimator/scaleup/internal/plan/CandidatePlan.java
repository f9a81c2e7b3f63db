package dev.headroom.estimator.scaleup.internal.plan;

import dev.headroom.estimator.PodGroup;
import dev.headroom.estimator.internal.scheduling.NodeSource;
import dev.headroom.estimator.internal.scheduling.Packed;
import dev.headroom.estimator.internal.scheduling.Packer;
import dev.headroom.estimator.internal.scheduling.PodQueue;
import dev.headroom.estimator.scaleup.Decision;
import dev.headroom.estimator.scaleup.internal.expansion.ExpansionLoop;
import dev.headroom.estimator.scaleup.internal.supply.NodeSupply;
import java.util.List;

/**
 * A settled packing, on its way to becoming a plan.
 *
 * @param pods all that it set out to place
 * @param bounds what a packing mode has proved about the pods that it places, beyond the usual
 * @param fellBack whether it stands in for scheduler packing, for which there was no time
 */
public record CandidatePlan(
    NodeSupply supply,
    ExpansionLoop rounds,
    List<PodGroup> pods,
    List<Decision> decisions,
    Packed packed,
    LowerBounds bounds,
    boolean fellBack) {
  public static CandidatePlan firstFit(
      NodeSupply supply, ExpansionLoop rounds, List<PodGroup> pods) {
    return of(supply, rounds, pods, scheduler -> rounds.run(scheduler, pods));
  }

  static CandidatePlan of(
      NodeSupply supply, ExpansionLoop rounds, List<PodGroup> pods, Packer.Script script) {
    Packed packed = supply.packer().pack(script);
    return new CandidatePlan(
        supply,
        rounds,
        pods,
        rounds.decisions(),
        toppedUp(supply, packed),
        LowerBounds.NONE,
        false);
  }

  /** Settling drops the nodes that stayed empty, which can lift a refusal by spread. */
  private static Packed toppedUp(NodeSupply supply, Packed settled) {
    return supply
        .packer()
        .inspect(
            settled,
            settled,
            scheduler ->
                scheduler.result(
                    scheduler.place(new PodQueue(settled.leftovers()), NodeSource.NONE)));
  }

  /** Returns this plan, with those of its leftovers that fit on its nodes. */
  public CandidatePlan toppedUp() {
    return with(toppedUp(supply, packed), LowerBounds.NONE);
  }

  /** Runs a script. If its placements do not replay, its nodes are filled first-fit instead. */
  public Packed repack(Packer.Script script) {
    Packer packer = supply.packer();
    return toppedUp(
        supply,
        packer.settle(packer.attempt(List.of(), script), scheduler -> rounds.run(scheduler, pods)));
  }

  public CandidatePlan with(Packed other, LowerBounds proved) {
    return new CandidatePlan(supply, rounds, pods, decisions, other, proved, false);
  }

  /** Returns this plan among other groups, which must include those that it grows. */
  public CandidatePlan among(NodeSupply other) {
    return new CandidatePlan(other, rounds.among(other), pods, decisions, packed, bounds, fellBack);
  }

  public CandidatePlan asFallback() {
    return new CandidatePlan(supply, rounds, pods, decisions, packed, bounds, true);
  }

  /** Returns whether another packing places as many pods, at each priority and above. */
  public boolean isCoveredBy(Packed other) {
    return Packed.leavesNoMore(other.leftovers(), packed.leftovers());
  }
}
