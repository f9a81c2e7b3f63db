package dev.headroom.solver;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Packs without a linear program, by sequential value correction: fill one bin after another with
 * the most valuable items, then raise the value of those that ended up in poorly filled bins, and
 * start again. It seeds and finishes the column generation, and stands in for it where the items
 * are too many.
 */
final class ValueCorrection {
  private static final int MAX_CANDIDATES = 250;
  private static final int MIN_CANDIDATES = 40;
  private static final int CANDIDATES_TIMES_ITEMS = 1_000_000;
  private static final long STEPS_PER_BIN = 10_000;

  private final Instance instance;
  private final Partial start;
  private final Effort effort;

  /** By item: the part of the demand for scarce dimensions that one of them makes. */
  private final double[] bulk;

  private final double[] values;

  ValueCorrection(Partial start, Effort effort) {
    this.start = start;
    this.instance = start.instance;
    this.effort = effort;
    this.bulk = bulk(start);
    this.values = new double[instance.items];
    Arrays.setAll(values, item -> StrictMath.pow(bulk[item], 1.05));
  }

  /** Returns a completion of the start, which lacks items if the budgets or the effort ran out. */
  Partial nextPass() {
    Partial packing = new Partial(start);
    double[] yields = new double[instance.types];
    Arrays.fill(yields, Double.POSITIVE_INFINITY);
    while (packing.unpacked() > 0 && !effort.isSpent()) {
      Filling filling = bestFilling(packing, yields);
      if (filling == null) {
        break;
      }
      packing.add(filling, filling.timesIn(packing.demand));
    }
    correct(packing);
    return packing;
  }

  private static double[] bulk(Partial start) {
    Instance instance = start.instance;
    double[] bulk = new double[instance.items];
    Arrays.fill(bulk, 1e-6);
    int dimensions = instance.size[0].length;
    double[] largest = new double[dimensions];
    double[] binsNeeded = new double[dimensions];
    double mostNeeded = Double.MIN_NORMAL;
    for (int d = 0; d < dimensions; d++) {
      largest[d] = 1;
      for (long[] capacity : instance.capacity) {
        largest[d] = Math.max(largest[d], (double) capacity[d]);
      }
      for (int item = 0; item < instance.items; item++) {
        binsNeeded[d] += start.demand[item] * (instance.size[item][d] / largest[d]);
      }
      mostNeeded = Math.max(mostNeeded, binsNeeded[d]);
    }
    for (int d = 0; d < dimensions; d++) {
      double scarcity = StrictMath.pow(binsNeeded[d] / mostNeeded, 4);
      for (int item = 0; item < instance.items; item++) {
        bulk[item] += scarcity * instance.size[item][d] / largest[d];
      }
    }
    return bulk;
  }

  /**
   * Returns the filling with the most value for its cost. A type's yield only falls as items are
   * used up, so one whose last yield is beaten need not be tried.
   */
  private @Nullable Filling bestFilling(Partial packing, double[] yields) {
    int[] types = IntStream.range(0, instance.types).toArray();
    IntArrays.stableSort(types, (a, b) -> Double.compare(yields[b], yields[a]));
    Filling best = null;
    double bestYield = 0;
    for (int type : types) {
      if (yields[type] > bestYield && packing.binsLeft(type) > 0) {
        Filling filling =
            new Knapsack(packing, type, values, candidates(packing, type), effort)
                .search(0, STEPS_PER_BIN);
        yields[type] = filling == null ? 0 : filling.value(values) / (instance.cost[type] + 1e-9);
        if (yields[type] > bestYield) {
          best = filling;
          bestYield = yields[type];
        }
      }
    }
    return best;
  }

  /** Returns the items that remain, or an even sample of them. */
  private int[] candidates(Partial packing, int type) {
    effort.spend(instance.items / 2);
    IntArrayList open = new IntArrayList();
    for (int item = 0; item < instance.items; item++) {
      if (packing.demand[item] > 0 && instance.maxPerBin[type][item] > 0) {
        open.add(item);
      }
    }
    // Many items mean many bins, and then each bin gets a smaller sample, so that a pass ends.
    int most =
        Math.max(MIN_CANDIDATES, Math.min(MAX_CANDIDATES, CANDIDATES_TIMES_ITEMS / instance.items));
    int[] sample = new int[Math.min(open.size(), most)];
    Arrays.setAll(sample, k -> open.getInt((int) ((long) k * open.size() / sample.length)));
    return sample;
  }

  /** Moves each item's value towards its share of the cost of the bins that it went into. */
  private void correct(Partial packing) {
    double[] charged = new double[instance.items];
    packing.bins.forEach(
        (filling, count) -> {
          int added = count - start.bins.getOrDefault(filling, 0);
          double perBulk = (instance.cost[filling.type] + 1e-3) / filling.value(bulk);
          for (int k = 0; k < filling.items.length; k++) {
            charged[filling.items[k]] += perBulk * added * filling.counts[k];
          }
        });
    for (int item = 0; item < instance.items; item++) {
      int packed = start.demand[item] - packing.demand[item];
      double target = packed == 0 ? 2 * values[item] : bulk[item] * charged[item] / packed;
      values[item] += (Math.min(target, 2 * values[item]) - values[item]) / 3;
    }
  }
}
