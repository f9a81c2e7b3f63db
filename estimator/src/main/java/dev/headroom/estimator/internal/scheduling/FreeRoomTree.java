package dev.headroom.estimator.internal.scheduling;

import dev.headroom.core.Pod;
import dev.headroom.predicates.internal.contract.BulkCounting;
import dev.headroom.predicates.internal.framework.PodCheck;
import dev.headroom.snapshot.internal.index.ClusterIndex;
import dev.headroom.snapshot.internal.nodes.Column;
import dev.headroom.snapshot.internal.nodes.NodeState;
import dev.headroom.snapshot.internal.state.DeltaState;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * Nodes in the order in which first-fit tries them, with a tree that skips the full ones.
 *
 * <p>Each branch of the tree keeps upper bounds on the free resources below it. One bound per
 * resource would not prune, because a node out of CPU and a node out of memory together look roomy.
 * So nodes are sorted into classes by their scarcest resource and how far it lags, and each class
 * has its own bounds. Bounds are tightened lazily, after searches have failed below them: placing
 * pods leaves them valid, and freeing room voids those above the node.
 *
 * <p>The tree is implicit: position {@code p} lies under branch {@code p >> 4 * (level + 1)}. Four
 * arrays go by level and branch: how good the bounds are, how often a search failed there, a bit
 * for each class that has a node below, and the bounds, a row of resources for each class.
 */
final class FreeRoomTree implements ClusterIndex {
  private static final int FAN_BITS = 4;
  private static final int FAN = 1 << FAN_BITS;
  private static final int LEVELS = 4;
  private static final int MAX_DIMENSIONS = 8;

  /** Upper limits on how far the scarcest resource lags the next; a class for each step. */
  private static final double[] LAGS = {1.6, 3, 8, Double.POSITIVE_INFINITY};

  /** Tightening a branch costs about as much as searching it in vain this many times. */
  private static final int FAILURES_BEFORE_TIGHTENING = 4;

  private static final byte UNBOUNDED = 0;
  private static final byte LOOSE = 1;
  private static final byte TIGHT = 2;

  /** What a pod needs, by the dimensions of one tree. */
  static final class Demand {
    private static final Demand NONE = new Demand(0);

    private final int[] dimensions;
    private final long[] amounts;
    private int size;

    private Demand(int capacity) {
      dimensions = new int[capacity];
      amounts = new long[capacity];
    }
  }

  private final DeltaState state;
  private final Column[] columns = new Column[MAX_DIMENSIONS];
  private final double[] demanded = new double[MAX_DIMENSIONS];
  private final int[] demandsFor = new int[MAX_DIMENSIONS];
  private final byte[][] precision = new byte[LEVELS][0];
  private final byte[][] failures = new byte[LEVELS][0];
  private final long[][] bounds = new long[LEVELS][0];
  private final int[][] classesBelow = new int[LEVELS][0];
  private final long[] scratch = new long[MAX_DIMENSIONS];
  private int demands;
  private int dimensions;
  private int[] slots;

  /** Each slot's position plus 1, or 0 if it is none of these. */
  private int[] positions;

  private int size;
  private boolean ascending = true;

  FreeRoomTree(DeltaState state, int[] slots) {
    this.state = state;
    this.slots = Arrays.copyOf(slots, Math.max(FAN, slots.length));
    this.size = slots.length;
    this.positions = new int[size == 0 ? 0 : state.slotLimit()];
    for (int position = 0; position < size; position++) {
      positions[slots[position]] = position + 1;
      ascending &= position == 0 || slots[position - 1] < slots[position];
    }
    resetTree();
  }

  int size() {
    return size;
  }

  int slotAt(int position) {
    return slots[position];
  }

  /** Returns the slots, as a new set. */
  BitSet slots() {
    BitSet all = new BitSet();
    for (int position = 0; position < size; position++) {
      all.set(slots[position]);
    }
    return all;
  }

  void append(int slot) {
    if (size == slots.length) {
      slots = Arrays.copyOf(slots, 2 * size);
      resetTree();
    }
    ascending &= size == 0 || slots[size - 1] < slot;
    slots[size] = slot;
    positions = IntArrays.grow(positions, slot + 1);
    positions[slot] = size + 1;
    freed(size++);
  }

  void removeLast() {
    positions[slots[--size]] = 0;
  }

  @Override
  public void nodeChanged(NodeState node, int sign) {
    roomChanged(node.slot(), sign > 0);
  }

  @Override
  public void podsChanged(NodeState node, Pod pod, int count) {
    roomChanged(node.slot(), count < 0);
  }

  private void roomChanged(int slot, boolean more) {
    int position = slot < positions.length ? positions[slot] - 1 : -1;
    if (position >= 0 && more) {
      freed(position);
    } else if (position >= 0) {
      filled(position);
    }
  }

  private void freed(int position) {
    for (int level = 0; level < LEVELS; level++) {
      precision[level][branchOf(position, level)] = UNBOUNDED;
    }
  }

  /** With less room, tightening is worth another try. */
  private void filled(int position) {
    for (int level = 0;
        level < LEVELS && precision[level][branchOf(position, level)] == TIGHT;
        level++) {
      precision[level][branchOf(position, level)] = LOOSE;
    }
  }

  private static int branchOf(int position, int level) {
    return position >> (FAN_BITS * (level + 1));
  }

  private void resetTree() {
    for (int level = 0; level < LEVELS; level++) {
      precision[level] = new byte[branchOf(slots.length - 1, level) + 1];
      failures[level] = new byte[precision[level].length];
      classesBelow[level] = new int[precision[level].length];
      bounds[level] = new long[0];
    }
  }

  /** Returns what a check demands; nothing, if no plugin checks resources. */
  Demand demandOf(PodCheck check) {
    BulkCounting.Demand resources = check.demand();
    if (resources == null) {
      return Demand.NONE;
    }
    int known = dimensions;
    Demand demand = new Demand(resources.size());
    demands++;
    // Pod slots come first in the demand, and last here, since they seldom run out.
    for (int i = 1; i <= resources.size(); i++) {
      int index = i % resources.size();
      int dimension = dimensionOf(resources.resource(index));
      if (dimension < MAX_DIMENSIONS) {
        demanded[dimension] += (double) resources.amount(index);
        demandsFor[dimension]++;
        demand.dimensions[demand.size] = dimension;
        demand.amounts[demand.size++] = resources.amount(index);
      }
    }
    if (dimensions != known) {
      resetTree();
    }
    return demand;
  }

  private int dimensionOf(String resource) {
    int dimension = 0;
    while (dimension < dimensions && !columns[dimension].resource().equals(resource)) {
      dimension++;
    }
    if (dimension == dimensions && dimension < MAX_DIMENSIONS) {
      columns[dimensions++] = state.free(resource);
    }
    return dimension;
  }

  /**
   * Returns the first position from {@code from} with room for a demand and not excluded, or -1.
   */
  int next(int from, Demand demand, @Nullable BitSet excludedSlots) {
    // The next fit is often close by, and then the tree is not worth its descent.
    int resume = size - from <= FAN ? size : (from + FAN - 1) & -FAN;
    int found = scan(from, resume, demand, excludedSlots);
    for (int top = branchOf(resume, LEVELS - 1);
        found < 0 && resume < size && top <= branchOf(size - 1, LEVELS - 1);
        top++) {
      found = search(LEVELS - 1, top, resume, demand, excludedSlots);
    }
    return found;
  }

  /**
   * Returns a position from {@code from}, with only excluded nodes in between; it may leap a whole
   * pool.
   */
  int pastExcluded(int from, BitSet excludedSlots) {
    if (!ascending || from == size || !excludedSlots.get(slots[from])) {
      return from;
    }
    int found = Arrays.binarySearch(slots, from, size, excludedSlots.nextClearBit(slots[from]));
    return found >= 0 ? found : -found - 1;
  }

  boolean hasRoom(int position, Demand demand) {
    int slot = slots[position];
    for (int i = 0; i < demand.size; i++) {
      if (columns[demand.dimensions[i]].bySlot()[slot] < demand.amounts[i]) {
        return false;
      }
    }
    return true;
  }

  private int scan(int from, int end, Demand demand, @Nullable BitSet excludedSlots) {
    for (int position = from; position < end; position++) {
      if ((excludedSlots == null || !excludedSlots.get(slots[position]))
          && hasRoom(position, demand)) {
        return position;
      }
    }
    return -1;
  }

  private int search(
      int level, int branch, int from, Demand demand, @Nullable BitSet excludedSlots) {
    if (precision[level][branch] != UNBOUNDED && !mayHold(level, branch, demand)) {
      return -1;
    }
    int first = branch << FAN_BITS;
    int found = -1;
    if (level == 0) {
      found = scan(Math.max(first, from), Math.min(size, first + FAN), demand, excludedSlots);
    } else {
      for (int child = Math.max(first, branchOf(from, level - 1));
          found < 0 && child < childEnd(level, branch);
          child++) {
        found = search(level - 1, child, from, demand, excludedSlots);
      }
    }
    if (found < 0
        && precision[level][branch] != TIGHT
        && ++failures[level][branch] >= FAILURES_BEFORE_TIGHTENING) {
      tighten(level, branch);
    }
    return found;
  }

  private int childEnd(int level, int branch) {
    return Math.min(
        (branch + 1) << FAN_BITS, level == 0 ? size : branchOf(size - 1, level - 1) + 1);
  }

  private boolean mayHold(int level, int branch, Demand demand) {
    long[] all = bounds[level];
    for (int classes = classesBelow[level][branch]; classes != 0; classes &= classes - 1) {
      int row = row(branch, Integer.numberOfTrailingZeros(classes));
      int i = 0;
      while (i < demand.size && all[row + demand.dimensions[i]] >= demand.amounts[i]) {
        i++;
      }
      if (i == demand.size) {
        return true;
      }
    }
    return false;
  }

  private void tighten(int level, int branch) {
    if (precision[level][branch] == TIGHT) {
      return;
    }
    if (bounds[level].length == 0) {
      bounds[level] = new long[row(precision[level].length, 0)];
    }
    failures[level][branch] = 0;
    classesBelow[level][branch] = 0;
    for (int child = branch << FAN_BITS; child < childEnd(level, branch); child++) {
      if (level == 0) {
        for (int dimension = 0; dimension < dimensions; dimension++) {
          scratch[dimension] = columns[dimension].bySlot()[slots[child]];
        }
        cover(0, branch, classOf(scratch), scratch, 0);
      } else {
        tighten(level - 1, child);
        for (int classes = classesBelow[level - 1][child]; classes != 0; classes &= classes - 1) {
          int kind = Integer.numberOfTrailingZeros(classes);
          cover(level, branch, kind, bounds[level - 1], row(child, kind));
        }
      }
    }
    precision[level][branch] = TIGHT;
  }

  private int row(int branch, int kind) {
    return (branch * dimensions * LAGS.length + kind) * dimensions;
  }

  /** Raises one class's bounds to cover the amounts that start at an offset. */
  private void cover(int level, int branch, int kind, long[] amounts, int offset) {
    long[] own = bounds[level];
    int row = row(branch, kind);
    boolean first = (classesBelow[level][branch] & 1 << kind) == 0;
    classesBelow[level][branch] |= 1 << kind;
    for (int i = 0; i < dimensions; i++) {
      own[row + i] = first ? amounts[offset + i] : Math.max(own[row + i], amounts[offset + i]);
    }
  }

  /** Measures the resources that most pods ask for, in how many average pods they would hold. */
  private int classOf(long[] free) {
    int scarcest = 0;
    double fewest = Double.MAX_VALUE;
    double next = Double.MAX_VALUE;
    for (int dimension = 0; dimension < dimensions; dimension++) {
      if (2 * demandsFor[dimension] > demands) {
        double share = (double) Math.max(0, free[dimension]) / demanded[dimension];
        next = Math.min(next, Math.max(fewest, share));
        scarcest = share < fewest ? dimension : scarcest;
        fewest = Math.min(fewest, share);
      }
    }
    int step = 0;
    while (step < LAGS.length - 1 && next > fewest * LAGS[step]) {
      step++;
    }
    return scarcest * LAGS.length + step;
  }
}
