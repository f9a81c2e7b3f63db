package dev.headroom.estimator.internal.scheduling;

import dev.headroom.predicates.internal.contract.Constraint;
import dev.headroom.predicates.internal.contract.Reads;
import dev.headroom.predicates.internal.framework.PodCheck;
import dev.headroom.snapshot.internal.nodes.NodeState;
import dev.headroom.snapshot.internal.state.DeltaState;
import java.util.BitSet;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Picks the first node that takes a pod.
 *
 * <p>For a group of like pods, a cursor passes over the nodes once. A node whose refusal may be
 * lifted, as one for zone spread is once the other zones catch up, waits in {@link RefusedNodes}.
 */
public final class FirstFit implements NodePicker {
  /** After this many refusals, it pays to fetch the index of nodes that can never fit. */
  private static final int REFUSALS_BEFORE_INDEX = 24;

  private final DeltaState state;
  private final FreeRoomTree nodes;
  private final @Nullable FirstFit fallback;

  /** Tries some slots in their order. */
  public FirstFit(Simulation simulation, int[] slots) {
    this(simulation, slots, null);
  }

  /** Tries some slots in their order, and then another picker's, which must include them. */
  public FirstFit(Simulation simulation, int[] slots, @Nullable FirstFit fallback) {
    this.state = simulation.state();
    this.nodes = new FreeRoomTree(state, slots);
    this.fallback = fallback;
    state.follow(nodes);
  }

  @Override
  public void add(int slot) {
    nodes.append(slot);
  }

  @Override
  public void removeLast() {
    nodes.removeLast();
  }

  @Override
  public BitSet slots() {
    return fallback == null ? nodes.slots() : fallback.slots();
  }

  @Override
  public Search search(PodCheck first, IntPredicate allowed) {
    return new Cursor(nodes.demandOf(first), allowed);
  }

  private final class Cursor implements Search {
    private final FreeRoomTree.Demand demand;
    private final IntPredicate allowed;
    private @Nullable RefusedNodes refused;
    private @Nullable BitSet excluded;
    private int refusals;
    private int cursor;

    Cursor(FreeRoomTree.Demand demand, IntPredicate allowed) {
      this.demand = demand;
      this.allowed = allowed;
      this.excluded =
          allowed instanceof Confinement some && !some.outside().isEmpty() ? some.outside() : null;
    }

    @Override
    public boolean fillsNodes() {
      return true;
    }

    @Override
    public void clusterChanged(boolean newCheck) {
      if (refused != null) {
        refused.releaseLifted(newCheck);
      }
    }

    @Override
    public int next(PodCheck check) {
      while (refused != null && refused.firstReleased() >= 0) {
        int position = refused.firstReleased();
        if (nodes.hasRoom(position, demand) && takes(check, position)) {
          return nodes.slotAt(position);
        }
        refused.dismiss(position);
      }
      while (cursor < nodes.size()) {
        int position =
            nodes.next(
                excluded == null ? cursor : nodes.pastExcluded(cursor, excluded), demand, excluded);
        cursor = position < 0 ? nodes.size() : position;
        if (position >= 0) {
          if (takes(check, position)) {
            return nodes.slotAt(position);
          }
          cursor++;
        }
      }
      return fallback == null ? NONE : fallback.search(check, allowed).next(check);
    }

    private boolean takes(PodCheck check, int position) {
      NodeState node = state.at(nodes.slotAt(position));
      if (node == null || !allowed.test(node.slot())) {
        return false;
      }
      Constraint obstacle = check.obstacle(node);
      if (obstacle == null) {
        return true;
      }
      if (obstacle.reads().compareTo(Reads.DOMAIN) >= 0) {
        refused = refused == null ? new RefusedNodes() : refused;
        refused.add(position, obstacle);
      } else if (excluded == null
          && (obstacle.reads() == Reads.NODE || !obstacle.bulk().partialNodeTests().isEmpty())
          && ++refusals == REFUSALS_BEFORE_INDEX) {
        excluded = outOfReach(check);
      }
      return false;
    }

    private BitSet outOfReach(PodCheck check) {
      BitSet slots = check.ruledOut(state);
      for (Constraint constraint : check.constraints()) {
        constraint.bulk().partialNodeTests().forEach(test -> slots.or(state.rejectedBy(test)));
      }
      return slots;
    }
  }
}
