package dev.headroom.solver;

import it.unimi.dsi.fastutil.doubles.DoubleArrays;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Finds the most valuable fillings of one bin, by depth-first branch and bound.
 *
 * <p>The dimensions are folded into one surrogate weight. Any such folding relaxes the problem, so
 * its fractional optimum bounds a branch; the folding is tuned to make that bound low. Items are
 * tried in order of value per weight, and are known here by their rank in that order.
 */
final class Knapsack {
  private static final int TUNING_ROUNDS = 12;
  private static final double TOLERANCE = 1e-9;

  private final Instance instance;
  private final int type;
  private final double[] itemValues;
  private final int[] demand;
  private final Effort effort;

  private final int[] item;
  private final long[][] size;
  private final double[] value;
  private final double[] weight;
  private final int[] limit;
  private final long[] room;
  private final int[] taken;

  /** By item, not rank: how many of the items taken it conflicts with. */
  private final int[] barred;

  private final double[] folding;
  private final double relaxedValue;
  private double bestValue;
  private @Nullable Filling best;
  private long stepsLeft;

  /** Considers those of the candidate items that have a value, a demand and a place in the type. */
  Knapsack(Partial partial, int type, double[] itemValues, int[] candidates, Effort effort) {
    this.instance = partial.instance;
    this.type = type;
    this.itemValues = itemValues;
    this.demand = partial.demand;
    this.effort = effort;
    item = Arrays.stream(candidates).filter(i -> itemValues[i] > 0 && limitOf(i) > 0).toArray();
    size = new long[item.length][];
    value = new double[item.length];
    weight = new double[item.length];
    limit = new int[item.length];
    taken = new int[item.length];
    room = instance.capacity[type].clone();
    barred = new int[instance.items];
    folding = tunedFolding();
    arrange(folding);
    relaxedValue = relaxation(0, 1);
  }

  private int limitOf(int each) {
    return Math.min(demand[each], instance.maxPerBin[type][each]);
  }

  /** Shifts weight towards the dimensions that the relaxation overfills. */
  private double[] tunedFolding() {
    double[] trial = new double[room.length];
    Arrays.fill(trial, 1);
    double[] bestFolding = trial;
    double lowest = Double.POSITIVE_INFINITY;
    for (int round = 0; round < TUNING_ROUNDS; round++) {
      arrange(trial);
      double bound = relaxation(0, 1);
      if (bound < lowest) {
        lowest = bound;
        bestFolding = trial.clone();
      }
      double[] used = new double[room.length];
      double left = 1;
      for (int rank = 0; rank < item.length && left > 0; rank++) {
        double copies = Math.min(limit[rank], left / weight[rank]);
        left -= copies * weight[rank];
        for (int d = 0; d < room.length; d++) {
          used[d] += copies * share(item[rank], d);
        }
      }
      for (int d = 0; d < room.length; d++) {
        trial[d] *= StrictMath.exp((Math.min(used[d], 2) - 1) * 4 / (round + 2));
      }
    }
    return bestFolding;
  }

  private double share(int each, int dimension) {
    long capacity = instance.capacity[type][dimension];
    return capacity == 0 ? 0 : (double) instance.size[each][dimension] / capacity;
  }

  /** Orders the items for a folding, scaled so that the whole bin weighs 1. */
  private void arrange(double[] folding) {
    double total = 0;
    for (double part : folding) {
      total += part;
    }
    for (int rank = 0; rank < item.length; rank++) {
      weight[rank] = 0;
      for (int d = 0; d < folding.length; d++) {
        weight[rank] += folding[d] / total * share(item[rank], d);
      }
      value[rank] = itemValues[item[rank]];
    }
    it.unimi.dsi.fastutil.Arrays.quickSort(
        0,
        item.length,
        (a, b) -> {
          int order = Double.compare(value[b] / weight[b], value[a] / weight[a]);
          return order != 0 ? order : Integer.compare(item[a], item[b]);
        },
        (a, b) -> {
          IntArrays.swap(item, a, b);
          DoubleArrays.swap(value, a, b);
          DoubleArrays.swap(weight, a, b);
        });
    for (int rank = 0; rank < item.length; rank++) {
      size[rank] = instance.size[item[rank]];
      limit[rank] = limitOf(item[rank]);
    }
    effort.spend(20L * item.length);
  }

  /** Returns the number of items under consideration. */
  int ranks() {
    return item.length;
  }

  /** Returns the best filling found that is worth more than a threshold, if any. */
  @Nullable Filling search(double threshold, long steps) {
    return searchWith(-1, threshold, steps);
  }

  /** Like {@link #search}, among the fillings that hold the item at a rank; -1 for any. */
  @Nullable Filling searchWith(int rank, double threshold, long steps) {
    best = null;
    bestValue = threshold;
    stepsLeft = steps;
    fillGreedily(rank);
    effort.spend(steps - stepsLeft);
    stepsLeft = steps;
    if (rank < 0) {
      descend(0, 0, 1);
    } else {
      take(rank, 1);
      descend(0, value[rank], 1 - weight[rank]);
      take(rank, -1);
    }
    effort.spend(steps - stepsLeft);
    return best;
  }

  /** Returns a value that no filling exceeds, given that the last search was {@link #search}. */
  double upperBound() {
    return stepsLeft > 0 ? Math.min(bestValue + TOLERANCE, relaxedValue) : relaxedValue;
  }

  /**
   * Adds the item with the most value for its share of the room that is left, again and again. With
   * many small items, this keeps the dimensions in balance where the search would drown in ties.
   */
  private void fillGreedily(int first) {
    double packed = 0;
    for (int rank = first < 0 ? mostRewarding() : first; rank >= 0; rank = mostRewarding()) {
      int copies = 1 + Instance.copies(size[rank], room, limit[rank] - taken[rank]) / 8;
      take(rank, copies);
      packed += copies * value[rank];
    }
    record(packed);
    for (int rank = 0; rank < item.length; rank++) {
      if (taken[rank] > 0) {
        take(rank, -taken[rank]);
      }
    }
  }

  private int mostRewarding() {
    double[] scarcity = new double[room.length];
    for (int d = 0; d < room.length; d++) {
      scarcity[d] = room[d] == 0 ? 0 : folding[d] / room[d] * instance.capacity[type][d] / room[d];
    }
    int chosen = -1;
    double highest = 0;
    for (int rank = 0; rank < item.length; rank++) {
      if (fits(rank)) {
        double burden = 0;
        for (int d = 0; d < room.length; d++) {
          burden += size[rank][d] * scarcity[d];
        }
        if (value[rank] / burden > highest) {
          highest = value[rank] / burden;
          chosen = rank;
        }
      }
    }
    stepsLeft -= item.length;
    return chosen;
  }

  private void record(double packed) {
    if (packed > bestValue + TOLERANCE) {
      bestValue = packed;
      best = new Filling(type, item, taken, item.length);
    }
  }

  private void descend(int from, double packed, double weightLeft) {
    boolean full = true;
    for (int rank = from; rank < item.length && stepsLeft > 0; rank++) {
      stepsLeft--;
      if (!fits(rank)) {
        continue;
      }
      full = false;
      if (packed + relaxation(rank, weightLeft) <= bestValue + TOLERANCE) {
        return;
      }
      int most = Instance.copies(size[rank], room, limit[rank] - taken[rank]);
      for (int copies = most; copies > 0 && stepsLeft > 0; copies--) {
        take(rank, copies);
        descend(rank + 1, packed + copies * value[rank], weightLeft - copies * weight[rank]);
        take(rank, -copies);
      }
    }
    if (full || stepsLeft <= 0) {
      record(packed);
    }
  }

  private double relaxation(int from, double weightLeft) {
    double sum = 0;
    double left = Math.max(0, weightLeft);
    for (int rank = from; rank < item.length; rank++) {
      stepsLeft--;
      if (fits(rank)) {
        int copies = limit[rank] - taken[rank];
        if (copies * weight[rank] > left) {
          return sum + value[rank] * left / weight[rank];
        }
        sum += copies * value[rank];
        left -= copies * weight[rank];
      }
    }
    return sum;
  }

  private boolean fits(int rank) {
    long[] needed = size[rank];
    for (int d = 0; d < needed.length; d++) {
      if (needed[d] > room[d]) {
        return false;
      }
    }
    return taken[rank] < limit[rank] && barred[item[rank]] == 0;
  }

  private void take(int rank, int copies) {
    taken[rank] += copies;
    for (int d = 0; d < room.length; d++) {
      room[d] -= copies * size[rank][d];
    }
    for (int other : instance.conflicts[item[rank]]) {
      barred[other] += copies;
    }
    stepsLeft -= 2;
  }
}
