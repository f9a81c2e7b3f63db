package dev.headroom.solver;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Packs without a linear program, by sequential value correction: fill one bin after another with
 * the most valuable items, then raise the value of those that ended up in poorly filled bins, and
 * start again. It seeds and finishes the column generation, and stands in for it where the items
 * are too many.
 */
final class ValueCorrection {
  private static final int MAX_PASSES = 40;
  private static final int MAX_CANDIDATES = 250;
  private static final long STEPS_PER_BIN = 10_000;

  private final Instance instance;
  private final Effort effort;

  /** By item: the part of the demand for scarce dimensions that one of them makes. */
  private final double[] bulk;

  private final double[] values;

  private ValueCorrection(Partial start, Effort effort) {
    this.instance = start.instance;
    this.effort = effort;
    this.bulk = bulk(start);
    this.values = new double[instance.items];
    Arrays.setAll(values, item -> StrictMath.pow(bulk[item], 1.05));
  }

  /** Returns the best completion of a partial packing that some passes find. */
  static Partial complete(Partial start, int passes, Effort effort) {
    ValueCorrection search = new ValueCorrection(start, effort);
    Partial best = start;
    for (int pass = 0; pass < Math.min(passes, MAX_PASSES) && !effort.isSpent(); pass++) {
      Partial packing = search.pack(new Partial(start));
      best = packing.isBetterThan(best) ? packing : best;
      search.correct(packing, start);
    }
    return best;
  }

  private static double[] bulk(Partial start) {
    Instance instance = start.instance;
    double[] bulk = new double[instance.items];
    Arrays.fill(bulk, 1e-6);
    int dimensions = instance.items == 0 ? 0 : instance.size[0].length;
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

  private Partial pack(Partial packing) {
    while (packing.unpacked() > 0 && !effort.isSpent()) {
      Filling filling = bestFilling(packing);
      if (filling == null) {
        break;
      }
      packing.add(filling, filling.timesIn(packing.demand));
    }
    return packing;
  }

  private @Nullable Filling bestFilling(Partial packing) {
    Filling best = null;
    double bestYield = 0;
    for (int type = 0; type < instance.types; type++) {
      if (packing.binsLeft(type) > 0) {
        Filling filling =
            new Knapsack(packing, type, values, candidates(packing, type), effort)
                .search(0, STEPS_PER_BIN);
        double yield = filling == null ? 0 : filling.value(values) / (instance.cost[type] + 1e-9);
        if (yield > bestYield) {
          best = filling;
          bestYield = yield;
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
    int[] sample = new int[Math.min(open.size(), MAX_CANDIDATES)];
    Arrays.setAll(sample, k -> open.getInt((int) ((long) k * open.size() / sample.length)));
    return sample;
  }

  /** Moves each item's value towards its share of the cost of the bins that it went into. */
  private void correct(Partial packing, Partial start) {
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
