package dev.headroom.solver;

import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Solves the linear program over all possible fillings, by generating those that it needs. */
final class Relaxation {
  /** How near to its bound the cost must come, in bins, for the search to end early. */
  static final double SETTLED_GAP = 0.02;

  private static final double MIN_GAIN = 1e-6;
  private static final int COLUMNS_PER_ROW = 3;
  private static final long QUICK_STEPS = 10_000;
  private static final long THOROUGH_STEPS = 20_000_000;

  private final Partial partial;
  private final int[] allItems;
  private final Set<Filling> known = new LinkedHashSet<>();
  private @Nullable LinearProgram program;
  private double lowerBound;

  Relaxation(Partial partial, Collection<Filling> seeds, Effort effort) {
    this.partial = partial;
    this.allItems = IntStream.range(0, partial.instance.items).toArray();
    this.lowerBound = Bounds.byVolume(partial);
    for (Filling seed : seeds) {
      Filling clipped = seed.within(partial.demand);
      if (!clipped.isEmpty() && partial.binsLeft(clipped.type) > 0) {
        known.add(clipped);
      }
    }
    List<Filling> columns = new ArrayList<>(known);
    do {
      LinearProgram next = LinearProgram.solve(partial, columns, effort);
      if (next == null) {
        return;
      }
      program = next;
      if (isSettled(next) || !generate(next, effort) || isSettled(next)) {
        return;
      }
      columns = promising(next);
    } while (!effort.isSpent());
  }

  /** Returns the last program solved, if any was. */
  @Nullable LinearProgram program() {
    return program;
  }

  /** Returns a cost below which the remaining items cannot be packed. */
  double lowerBound() {
    return lowerBound;
  }

  private boolean isSettled(LinearProgram solved) {
    return solved.cost - lowerBound < SETTLED_GAP;
  }

  /** Looks for fillings that would lower the cost. Returns whether it found any. */
  private boolean generate(LinearProgram solved, Effort effort) {
    int types = partial.instance.types;
    double[] ceilings = new double[types];
    boolean found = false;
    for (int type = 0; type < types; type++) {
      Knapsack knapsack = knapsack(solved, type, allItems, effort);
      double threshold = solved.breakEven(type) + MIN_GAIN;
      for (int rank = 0; rank < knapsack.ranks() && !effort.isSpent(); rank++) {
        found |= keep(knapsack.searchWith(rank, threshold, QUICK_STEPS), solved);
      }
    }
    long steps = found ? QUICK_STEPS : THOROUGH_STEPS / Math.max(1, types);
    for (int type = 0; type < types; type++) {
      Knapsack knapsack = knapsack(solved, type, undominated(solved, type, effort), effort);
      found |= keep(knapsack.search(solved.breakEven(type), steps), solved);
      ceilings[type] = knapsack.upperBound();
    }
    lowerBound =
        Math.max(
            lowerBound, Bounds.byPrices(partial, solved.itemPrices, solved.budgetPrices, ceilings));
    return found;
  }

  private Knapsack knapsack(LinearProgram solved, int type, int[] items, Effort effort) {
    int[] candidates = partial.binsLeft(type) > 0 ? items : new int[0];
    return new Knapsack(partial, type, solved.itemPrices, candidates, effort);
  }

  /** Leaves out each item for which another, no larger and worth no less, can always stand in. */
  private int[] undominated(LinearProgram solved, int type, Effort effort) {
    Instance instance = partial.instance;
    BitSet kept = new BitSet();
    kept.set(0, instance.items);
    for (int better = 0; better >= 0; better = kept.nextSetBit(better + 1)) {
      long[] size = instance.size[better];
      int available = Math.min(partial.demand[better], instance.maxPerBin[type][better]);
      if (instance.conflicts[better].length == 0
          && available == Instance.copies(size, instance.capacity[type], Integer.MAX_VALUE)) {
        for (int item = 0; item < instance.items; item++) {
          if (item != better
              && solved.itemPrices[item] <= solved.itemPrices[better]
              && Instance.copies(size, instance.size[item], 1) == 1) {
            kept.clear(item);
          }
        }
        effort.spend(instance.items);
      }
    }
    return kept.stream().toArray();
  }

  private boolean keep(@Nullable Filling filling, LinearProgram solved) {
    if (filling == null || solved.reducedCost(filling) > -MIN_GAIN) {
      return false;
    }
    known.add(filling);
    return true;
  }

  /** The library starts each program afresh, so it gets only the columns that may matter. */
  private List<Filling> promising(LinearProgram solved) {
    Set<Filling> columns = new LinkedHashSet<>();
    for (int column = 0; column < solved.bins.length; column++) {
      if (solved.bins[column] > 0) {
        columns.add(solved.fillings.get(column));
      }
    }
    long rows = Arrays.stream(partial.demand).filter(count -> count > 0).count();
    List<Filling> all = new ArrayList<>(known);
    double[] reducedCosts = all.stream().mapToDouble(solved::reducedCost).toArray();
    int[] order = IntStream.range(0, all.size()).toArray();
    IntArrays.stableSort(order, (a, b) -> Double.compare(reducedCosts[a], reducedCosts[b]));
    Arrays.stream(order).limit(COLUMNS_PER_ROW * (rows + 5)).forEach(k -> columns.add(all.get(k)));
    return new ArrayList<>(columns);
  }
}
