package dev.headroom.estimator.internal.preemption;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.ClusterObjects;
import dev.headroom.core.DisruptionBudget;
import dev.headroom.core.Pod;
import dev.headroom.estimator.internal.DisruptionBudgetIndex;
import dev.headroom.snapshot.internal.index.ClusterIndex;
import dev.headroom.snapshot.internal.nodes.NodeState;
import dev.headroom.snapshot.internal.state.DeltaState;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The {@link Occupants} of every node, and columns that sum them up, by which a search passes over
 * a node without reading it. A change only marks its slot, which is read again at the next search.
 */
final class Occupancy implements ClusterIndex {
  private static final Key<Occupancy> KEY = Occupancy::new;

  /** Clusters have a few priorities, but nothing holds them to that. */
  private static final int MAX_TOTALS = 64;

  /** What the occupants up to one priority hold of one resource, summed on first use. */
  final class Totals {
    private final int resource;
    private final int highest;
    private final long[] bySlot = new long[occupants.length];
    private final BitSet known = new BitSet();

    private Totals(int resource, int highest) {
      this.resource = resource;
      this.highest = highest;
    }

    long on(int slot) {
      if (!known.get(slot)) {
        Occupants present = at(slot);
        long[] amounts = present.held(resource, resources.get(resource));
        long total = 0;
        for (int each = amounts.length - 1;
            each >= 0 && present.priorities[each] <= highest;
            each--) {
          total += amounts[each];
        }
        bySlot[slot] = total;
        known.set(slot);
      }
      return bySlot[slot];
    }
  }

  private final List<Totals> totals = new ArrayList<>();
  private final BitSet changed = new BitSet();
  private final List<String> resources = new ArrayList<>();
  private final List<long[]> largest = new ArrayList<>();
  private @Nullable Occupants[] occupants = new Occupants[0];
  private int[] lowestPriority = {};
  private long[] latestStart = {};
  private List<DisruptionBudget> indexedBudgets = List.of();
  private DisruptionBudgetIndex budgets = new DisruptionBudgetIndex(ClusterObjects.NONE);

  /**
   * Returns a cluster's, which holds until that changes. O(pods on the nodes that have changed).
   */
  static Occupancy of(DeltaState state) {
    Occupancy occupancy = state.index(KEY);
    occupancy.refresh(state);
    return occupancy;
  }

  @Override
  public void nodeChanged(NodeState node, int sign) {
    changed.set(node.slot());
  }

  @Override
  public void podsChanged(NodeState node, Pod pod, int count) {
    changed.set(node.slot());
  }

  private void refresh(DeltaState state) {
    if (changed.length() > occupants.length) {
      int size = changed.length() + occupants.length / 2;
      occupants = Arrays.copyOf(occupants, size);
      lowestPriority = Arrays.copyOf(lowestPriority, size);
      latestStart = Arrays.copyOf(latestStart, size);
      totals.clear();
      largest.replaceAll(column -> Arrays.copyOf(column, size));
    }
    for (int slot = changed.nextSetBit(0); slot >= 0; slot = changed.nextSetBit(slot + 1)) {
      NodeState node = slot < state.slotLimit() ? state.at(slot) : null;
      Occupants known = occupants[slot];
      if (node == null || known == null || !known.areOf(node)) {
        set(slot, node == null ? null : new Occupants(node));
      }
    }
    changed.clear();
    if (indexedBudgets != state.objects().list(DisruptionBudget.class)) {
      indexedBudgets = state.objects().list(DisruptionBudget.class);
      budgets = new DisruptionBudgetIndex(state.objects());
    }
  }

  private void set(int slot, @Nullable Occupants present) {
    occupants[slot] = present;
    totals.forEach(each -> each.known.clear(slot));
    lowestPriority[slot] = Integer.MAX_VALUE;
    if (present != null && present.pods.length > 0) {
      lowestPriority[slot] = present.priorities[present.pods.length - 1];
      latestStart[slot] = present.starts[present.pods.length - 1];
      for (int number = 0; number < resources.size(); number++) {
        largest.get(number)[slot] = largestIn(present, number);
      }
    }
  }

  private long largestIn(Occupants present, int number) {
    long most = 0;
    for (long amount : present.held(number, resources.get(number))) {
      most = Math.max(most, amount);
    }
    return most;
  }

  /** Returns the number of a resource. O(pods) on its first use. */
  int numberOf(String resource) {
    int number = resources.indexOf(resource);
    if (number < 0) {
      number = resources.size();
      resources.add(resource);
      long[] column = new long[occupants.length];
      for (int slot = 0; slot < column.length; slot++) {
        Occupants present = occupants[slot];
        column[slot] = present == null ? 0 : largestIn(present, number);
      }
      largest.add(column);
    }
    return number;
  }

  /** Returns the totals of a resource up to a priority, which hold until the cluster changes. */
  Totals upTo(int resource, int highest) {
    for (Totals each : totals) {
      if (each.resource == resource && each.highest == highest) {
        return each;
      }
    }
    if (totals.size() == MAX_TOTALS) {
      totals.remove(0);
    }
    totals.add(new Totals(resource, highest));
    return totals.get(totals.size() - 1);
  }

  /** Returns the most of a resource that one occupant holds, by slot. */
  long[] largest(int resource) {
    return largest.get(resource);
  }

  /**
   * Returns the priority of the least important occupant, or the highest there is if it has none.
   */
  int lowestPriority(int slot) {
    return slot < occupants.length ? lowestPriority[slot] : Integer.MAX_VALUE;
  }

  /** Returns the start of the least important occupant. */
  long latestStart(int slot) {
    return latestStart[slot];
  }

  Occupants at(int slot) {
    return requireNonNull(occupants[slot]);
  }

  DisruptionBudgetIndex budgets() {
    return budgets;
  }
}
