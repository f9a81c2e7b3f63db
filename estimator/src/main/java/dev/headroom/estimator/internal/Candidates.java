package dev.headroom.estimator.internal;

import dev.headroom.predicates.internal.PodCheck;
import dev.headroom.predicates.internal.ResourceRule;
import dev.headroom.predicates.internal.Rule;
import dev.headroom.snapshot.internal.Column;
import dev.headroom.snapshot.internal.DeltaState;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * Nodes in the order in which first-fit tries them, with a tree that skips the full ones.
 *
 * <p>Each branch of the tree keeps upper bounds on the free resources below it. One bound per
 * resource would not prune, because a node out of CPU and a node out of memory together look roomy.
 * So nodes are sorted into classes by their scarcest resource, and each class has its own bounds.
 * Bounds are tightened lazily, after a search has failed below them; placing pods leaves them
 * valid, while anything that frees room must be reported through {@link #freed}.
 */
public final class Candidates {
  private static final int FAN_BITS = 4;
  private static final int FAN = 1 << FAN_BITS;
  private static final int LEVELS = 4;
  private static final int MAX_DIMENSIONS = 8;

  private static final byte UNBOUNDED = 0;
  private static final byte LOOSE = 1;
  private static final byte TIGHT = 2;

  /** What a pod needs, by the dimensions of one set of candidates. */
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
  private final long[][] bounds = new long[LEVELS][0];
  private int demands;
  private int dimensions;
  private int[] slots;
  private int size;

  public Candidates(DeltaState state, int[] slots) {
    this.state = state;
    this.slots = Arrays.copyOf(slots, Math.max(FAN, slots.length));
    this.size = slots.length;
    resetTree();
  }

  public int size() {
    return size;
  }

  public int slotAt(int position) {
    return slots[position];
  }

  /** Returns the slots, as a new set. */
  public BitSet slots() {
    BitSet all = new BitSet();
    for (int position = 0; position < size; position++) {
      all.set(slots[position]);
    }
    return all;
  }

  public void append(int slot) {
    if (size == slots.length) {
      slots = Arrays.copyOf(slots, 2 * size);
      resetTree();
    }
    slots[size] = slot;
    freed(size++);
  }

  /** Reports that a node has more room than it had. */
  public void freed(int position) {
    for (int level = 0; level < LEVELS; level++) {
      precision[level][branchOf(position, level)] = UNBOUNDED;
    }
  }

  /** Reports that a node has less room than it had, so that tightening is worth another try. */
  public void filled(int position) {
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
      bounds[level] = new long[precision[level].length * dimensions * dimensions];
    }
  }

  /** Returns what a check's resource rule demands; nothing, if that plugin is off. */
  Demand demandOf(PodCheck check) {
    for (Rule rule : check.rules()) {
      if (rule instanceof ResourceRule resources) {
        return demandOf(resources);
      }
    }
    return Demand.NONE;
  }

  private Demand demandOf(ResourceRule resources) {
    int known = dimensions;
    Demand demand = new Demand(resources.size());
    demands++;
    // Pod slots come first in the rule, and last here, since they seldom run out.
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
    if (found < 0) {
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
    for (int kind = 0; kind < dimensions; kind++) {
      int row = (branch * dimensions + kind) * dimensions;
      int i = 0;
      while (i < demand.size && all[row + demand.dimensions[i]] >= demand.amounts[i]) {
        i++;
      }
      if (i == demand.size) {
        return true;
      }
    }
    return demand.size == 0;
  }

  private void tighten(int level, int branch) {
    if (precision[level][branch] == TIGHT) {
      return;
    }
    long[] own = bounds[level];
    int width = dimensions * dimensions;
    int start = branch * width;
    Arrays.fill(own, start, start + width, 0);
    for (int child = branch << FAN_BITS; child < childEnd(level, branch); child++) {
      if (level == 0) {
        int row = start + scarcest(slots[child]) * dimensions;
        for (int dimension = 0; dimension < dimensions; dimension++) {
          own[row + dimension] =
              Math.max(own[row + dimension], columns[dimension].bySlot()[slots[child]]);
        }
      } else {
        tighten(level - 1, child);
        for (int i = 0; i < width; i++) {
          own[start + i] = Math.max(own[start + i], bounds[level - 1][child * width + i]);
        }
      }
    }
    precision[level][branch] = TIGHT;
  }

  /**
   * Among the resources that most pods ask for, the one that the fewest average pods would use up.
   */
  private int scarcest(int slot) {
    int scarcest = 0;
    double fewest = Double.MAX_VALUE;
    for (int dimension = 0; dimension < dimensions; dimension++) {
      double share = (double) columns[dimension].bySlot()[slot] / demanded[dimension];
      if (2 * demandsFor[dimension] > demands && share < fewest) {
        scarcest = dimension;
        fewest = share;
      }
    }
    return scarcest;
  }
}
