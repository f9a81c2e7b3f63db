package dev.headroom.estimator.scaleup.internal.cheapest;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Fills one node with waiting items that are worth much, greedily. An item's worth is set against
 * what it takes of the room that is <em>left</em> in each dimension, so a resource that runs short
 * grows dear and the node stays in balance. That is Toyoda's rule for the multidimensional knapsack
 * (Management Science 21, 1975).
 */
final class BinFiller {
  /** What a dimension with no price counts for, so that it still steers once it runs short. */
  private static final double LEAST_SHARE = 0.02;

  /**
   * Looking at more items than this for one node adds little, and would make the work quadratic.
   */
  private static final int MAX_CANDIDATES = 320;

  /**
   * Most plans have this many dimensions, and fewer are padded to it. A loop over so few costs more
   * than their arithmetic, so {@link #best} spells them out.
   */
  private static final int USUAL_DIMENSIONS = 4;

  private final int dimensions;
  private final int stride;
  private final Item[] candidates = new Item[MAX_CANDIDATES + 1];
  private final int[] offered = new int[MAX_CANDIDATES + 1];
  private final double[] worth = new double[MAX_CANDIDATES + 1];
  private final long[] sizes;
  private final long[] room;
  private final double[] dearness;
  private final int[] taken;
  private final List<Item> contents = new ArrayList<>();
  private int size;

  /** The items that it has looked at, as the measure of effort. */
  long steps;

  /** How much it favours an item that fills what is left. */
  double snugness;

  BinFiller(int dimensions, int itemCount) {
    this.dimensions = dimensions;
    this.stride = Math.max(dimensions, USUAL_DIMENSIONS);
    this.sizes = new long[candidates.length * stride];
    this.room = new long[stride];
    this.dearness = new double[stride];
    this.taken = new int[itemCount];
  }

  /**
   * Returns a filled bin, or null if the seed does not fit.
   *
   * @param waiting the most pressing first
   * @param left how many there are of each item, by its id
   * @param appeal how much each is wanted, by its id
   * @param seed an item that must be in it, if any
   */
  @Nullable Bin fill(
      BinType type, List<Item> waiting, int[] left, double[] appeal, @Nullable Item seed) {
    System.arraycopy(type.capacity(), 0, room, 0, dimensions);
    size = 0;
    if (seed != null) {
      offer(seed, left, appeal);
      if (size == 0) {
        return null;
      }
    }
    int scanned = 0;
    for (; scanned < waiting.size() && size < MAX_CANDIDATES; scanned++) {
      Item item = waiting.get(scanned);
      if (!item.equals(seed) && item.allowed.get(type.id())) {
        offer(item, left, appeal);
      }
    }
    steps += scanned;
    if (seed != null) {
      take(0, 1);
    }
    for (int best = best(type); best >= 0; best = best(type)) {
      // Taking a part of what fits leaves the rest to be judged by the new balance.
      take(best, (int) Math.max(1, Math.min(offered[best], timesWithinRoom(best) / 3)));
    }
    Item[] items = contents.toArray(new Item[0]);
    int[] counts = new int[items.length];
    for (int i = 0; i < items.length; i++) {
      counts[i] = taken[items[i].id];
      taken[items[i].id] = 0;
    }
    contents.clear();
    return Bin.of(type, items, counts);
  }

  private void offer(Item item, int[] left, double[] appeal) {
    candidates[size] = item;
    offered[size] = Math.min(left[item.id], item.cap);
    worth[size] = appeal[item.id];
    System.arraycopy(item.size, 0, sizes, size * stride, dimensions);
    boolean fits = offered[size] > 0;
    for (int d = 0; d < dimensions; d++) {
      fits &= item.size[d] <= room[d];
    }
    size += fits ? 1 : 0;
  }

  private long timesWithinRoom(int index) {
    long times = Long.MAX_VALUE;
    for (int d = 0; d < dimensions; d++) {
      long amount = sizes[index * stride + d];
      times = amount == 0 ? times : Math.min(times, room[d] / amount);
    }
    return times;
  }

  /** Returns the candidate to take next, or -1. It drops those that can no longer be taken. */
  private int best(BinType type) {
    for (int d = 0; d < dimensions; d++) {
      dearness[d] = (type.shares()[d] + LEAST_SHARE) / (double) Math.max(1, room[d]);
    }
    steps += size;
    int best = -1;
    double highest = -1;
    for (int i = 0; i < size; ) {
      int at = i * stride;
      long first = sizes[at];
      long second = sizes[at + 1];
      long third = sizes[at + 2];
      long fourth = sizes[at + 3];
      long slack = (room[0] - first) | (room[1] - second) | (room[2] - third) | (room[3] - fourth);
      double share =
          Double.MIN_NORMAL
              + dearness[0] * (double) first
              + dearness[1] * (double) second
              + dearness[2] * (double) third
              + dearness[3] * (double) fourth;
      for (int d = USUAL_DIMENSIONS; d < dimensions; d++) {
        slack |= room[d] - sizes[at + d];
        share += dearness[d] * (double) sizes[at + d];
      }
      if (slack < 0 || offered[i] <= 0) {
        drop(i);
      } else {
        double merit = worth[i] * (1 + snugness * share);
        if (merit > highest * share) {
          highest = merit / share;
          best = i;
        }
        i++;
      }
    }
    return best;
  }

  private void drop(int index) {
    size--;
    candidates[index] = candidates[size];
    offered[index] = offered[size];
    worth[index] = worth[size];
    System.arraycopy(sizes, size * stride, sizes, index * stride, dimensions);
  }

  private void take(int index, int count) {
    Item item = candidates[index];
    offered[index] -= count;
    for (int d = 0; d < dimensions; d++) {
      room[d] -= item.size[d] * count;
    }
    if (taken[item.id] == 0) {
      contents.add(item);
      for (int i = 0; i < size && (item.bundle || !item.conflicts.isEmpty()); i++) {
        if ((item.bundle && candidates[i].bundle)
            || (i != index && item.conflicts.contains(candidates[i]))) {
          offered[i] = 0;
        }
      }
    }
    taken[item.id] += count;
  }
}
