package dev.headroom.estimator.internal.scheduling;

import dev.headroom.predicates.internal.contract.Constraint;
import dev.headroom.predicates.internal.framework.PodCheck;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** The positions of nodes whose refusal may be lifted, each filed under what refused it. */
final class RefusedNodes {
  private record Lot(Constraint constraint, int epoch, BitSet positions) {}

  private final List<Lot> lots = new ArrayList<>(2);
  private final BitSet released = new BitSet();

  /** No released position is below this. */
  private int lowest = Integer.MAX_VALUE;

  void add(int position, Constraint obstacle) {
    for (Lot lot : lots) {
      if (lot.constraint() == obstacle) {
        lot.positions().set(position);
        return;
      }
    }
    lots.add(new Lot(obstacle, obstacle.epoch(), new BitSet()));
    add(position, obstacle);
  }

  /** Releases the nodes that are worth asking again: all, if the constraints were replaced. */
  void releaseLifted(boolean all) {
    for (int i = lots.size() - 1; i >= 0; i--) {
      Lot lot = lots.get(i);
      if (all
          || lot.constraint() == PodCheck.NOMINATED_PODS
          || lot.constraint().epoch() != lot.epoch()) {
        released.or(lots.remove(i).positions());
        lowest = Math.min(lowest, lot.positions().nextSetBit(0));
      }
    }
  }

  /** Returns the first released position, or -1. */
  int firstReleased() {
    int first = released.nextSetBit(lowest);
    lowest = first < 0 ? Integer.MAX_VALUE : first;
    return first;
  }

  void dismiss(int position) {
    released.clear(position);
  }
}
