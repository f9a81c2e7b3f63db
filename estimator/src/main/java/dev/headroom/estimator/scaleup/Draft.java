package dev.headroom.estimator.scaleup;

import dev.headroom.estimator.PodGroup;
import dev.headroom.estimator.internal.Packed;
import dev.headroom.estimator.internal.Packer;
import java.util.Comparator;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * A settled packing, on its way to becoming a plan.
 *
 * @param pods all that it set out to place
 * @param bounds what a packing mode has proved about the pods that it places, beyond the usual
 */
record Draft(
    Inventory inventory,
    Rounds rounds,
    List<PodGroup> pods,
    List<Decision> decisions,
    Packed packed,
    LowerBounds bounds) {
  static Draft firstFit(Inventory inventory, Rounds rounds, List<PodGroup> pods) {
    Packed packed = packerOf(inventory).pack(packing -> rounds.run(packing, pods));
    return new Draft(
        inventory, rounds, pods, rounds.decisions(), toppedUp(inventory, packed), LowerBounds.NONE);
  }

  /** Settling drops the nodes that stayed empty, which can lift a refusal by spread. */
  private static Packed toppedUp(Inventory inventory, Packed settled) {
    if (settled.leftovers().isEmpty()) {
      return settled;
    }
    return packerOf(inventory)
        .attempt(
            List.of(),
            packing -> {
              packing.replay(settled.nodes(), settled.placements());
              return packing.pack(settled.leftovers(), List::of);
            });
  }

  private static Packer packerOf(Inventory inventory) {
    return new Packer(inventory.simulation(), inventory.slots());
  }

  /** Runs a script. If its placements do not replay, its nodes are filled first-fit instead. */
  Packed repack(Packer.Script script) {
    Packer packer = packerOf(inventory);
    return toppedUp(
        inventory,
        packer.settle(packer.attempt(List.of(), script), packing -> rounds.run(packing, pods)));
  }

  Draft with(Packed other, LowerBounds proved) {
    return new Draft(inventory, rounds, pods, decisions, other, proved);
  }

  /** Returns whether another packing places as many pods, at each priority and above. */
  boolean isCoveredBy(Packed other) {
    SortedMap<Integer, Long> lead = new TreeMap<>(Comparator.reverseOrder());
    packed.leftovers().forEach(g -> lead.merge(priorityOf(g), (long) g.pods().size(), Long::sum));
    other.leftovers().forEach(g -> lead.merge(priorityOf(g), (long) -g.pods().size(), Long::sum));
    long sum = 0;
    for (long each : lead.values()) {
      sum += each;
      if (sum < 0) {
        return false;
      }
    }
    return true;
  }

  private static int priorityOf(PodGroup group) {
    return group.pods().get(0).spec().priority();
  }
}
