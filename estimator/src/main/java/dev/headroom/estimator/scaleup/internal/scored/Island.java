package dev.headroom.estimator.scaleup.internal.scored;

import dev.headroom.estimator.PodGroup;
import dev.headroom.estimator.internal.scheduling.Simulation;
import dev.headroom.estimator.scaleup.internal.supply.MaxCopiesPerNode;
import dev.headroom.estimator.scaleup.internal.supply.NodeSupply;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Some pods and node groups that compete with no others for nodes, as those of a tainted pool do.
 *
 * @param runs in the queue's order
 * @param pools the groups' indexes
 */
record Island(List<PodGroup> runs, BitSet pools) {
  /** Leaves out the pods that no node suits. */
  static List<Island> among(NodeSupply supply, List<PodGroup> runs) {
    Simulation simulation = supply.simulation();
    try (MaxCopiesPerNode ceilings = new MaxCopiesPerNode(supply)) {
      List<BitSet> areas = new ArrayList<>();
      Map<BitSet, Integer> firstSlots = new HashMap<>();
      int[] anchors = new int[runs.size()];
      for (int i = 0; i < anchors.length; i++) {
        BitSet suited = simulation.state().occupiedSlots();
        suited.andNot(simulation.prepare(runs.get(i).pods().get(0)).ruledOut(simulation.state()));
        anchors[i] = firstSlots.computeIfAbsent(suited, slots -> join(areas, slots));
      }
      List<Island> islands = new ArrayList<>();
      for (BitSet area : areas) {
        Island island = new Island(new ArrayList<>(), new BitSet());
        for (int i = 0; i < anchors.length; i++) {
          if (anchors[i] >= 0 && area.get(anchors[i])) {
            island.runs.add(runs.get(i));
          }
        }
        for (int pool = 0; pool < supply.pools().size(); pool++) {
          island.pools.set(pool, area.get(ceilings.freshNodes().get(pool).slot()));
        }
        islands.add(island);
      }
      return islands;
    }
  }

  /** Makes one area of some slots and all the areas that they touch; returns the first, or -1. */
  private static int join(List<BitSet> areas, BitSet slots) {
    BitSet joined = (BitSet) slots.clone();
    areas.stream().filter(slots::intersects).forEach(joined::or);
    areas.removeIf(slots::intersects);
    if (!joined.isEmpty()) {
      areas.add(joined);
    }
    return slots.nextSetBit(0);
  }
}
