package dev.headroom.predicates.internal.framework;

import dev.headroom.predicates.internal.contract.BulkCounting;
import dev.headroom.predicates.internal.contract.Constraint;
import dev.headroom.predicates.internal.contract.Reads;
import dev.headroom.snapshot.internal.index.Indexes;
import dev.headroom.snapshot.internal.nodes.NodeState;
import dev.headroom.snapshot.internal.state.DeltaState;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * Finds the first node for one pod. It passes over the nodes that lack the room by the columns
 * alone, since one pod does not repay the building of a tree.
 */
public final class NodeSearch {
  /** A few refusals do not repay the scan that indexes a node test. */
  private static final int REFUSALS_BEFORE_INDEX = 24;

  private NodeSearch() {}

  /** Returns the first node, in the cluster's order, that a check accepts, or null. O(nodes). */
  public static @Nullable NodeState first(PodCheck check, Indexes cluster) {
    if (!(cluster instanceof DeltaState state)) {
      return cluster.firstNode(check::accepts).orElse(null);
    }
    BulkCounting.Demand demand = check.demand();
    BitSet ruledOut = null;
    int refusals = 0;
    int slot = 0;
    while (slot < state.slotLimit()) {
      NodeState node = state.at(slot);
      slot++;
      if (node == null) {
        continue;
      }
      Constraint obstacle = check.obstacle(node);
      if (obstacle == null) {
        return node;
      }
      if (obstacle.reads() == Reads.ROOM && demand != null) {
        slot = pastFull(state, demand, slot);
      } else if (obstacle.reads() == Reads.NODE && ++refusals == REFUSALS_BEFORE_INDEX) {
        ruledOut = check.ruledOut(state);
      }
      slot = ruledOut == null ? slot : ruledOut.nextClearBit(slot);
    }
    return null;
  }

  /** Returns a slot from which to go on: each one before it lacks some resource. */
  private static int pastFull(DeltaState state, BulkCounting.Demand demand, int from) {
    int slot = from;
    for (int i = 0; i < demand.size(); i++) {
      slot =
          firstWith(
              state.free(demand.resource(i)).bySlot(), demand.amount(i), slot, state.slotLimit());
    }
    return slot;
  }

  private static int firstWith(long[] free, long amount, int from, int end) {
    for (int slot = from; slot < end; slot++) {
      if (free[slot] >= amount) {
        return slot;
      }
    }
    return end;
  }
}
