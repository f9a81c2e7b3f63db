package dev.headroom.solver;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;

/** A packing under way: the bins so far, and the items and budgets that remain. */
final class Partial {
  final Instance instance;
  final int[] demand;
  final long[] budgetLeft;
  final Map<Filling, Integer> bins;
  private long unpacked;
  private double cost;

  Partial(Instance instance) {
    this.instance = instance;
    this.demand = instance.demand.clone();
    this.budgetLeft = instance.budgetAmount.clone();
    this.bins = new LinkedHashMap<>();
    this.unpacked = Arrays.stream(demand).asLongStream().sum();
  }

  Partial(Partial original) {
    this.instance = original.instance;
    this.demand = original.demand.clone();
    this.budgetLeft = original.budgetLeft.clone();
    this.bins = new LinkedHashMap<>(original.bins);
    this.unpacked = original.unpacked;
    this.cost = original.cost;
  }

  long unpacked() {
    return unpacked;
  }

  double cost() {
    return cost;
  }

  /** Returns how many more bins of a type the budgets allow. */
  int binsLeft(int type) {
    return Instance.copies(instance.budgetUse[type], budgetLeft, Integer.MAX_VALUE);
  }

  /** Adds up to a number of bins, each with as much of a filling as remains. Returns how many. */
  int add(Filling filling, int wanted) {
    int allowed = Math.min(wanted, binsLeft(filling.type));
    int added = 0;
    for (Filling part = filling.within(demand);
        added < allowed && !part.isEmpty();
        part = part.within(demand)) {
      int times = Math.min(allowed - added, part.timesIn(demand));
      for (int k = 0; k < part.items.length; k++) {
        demand[part.items[k]] -= times * part.counts[k];
        unpacked -= (long) times * part.counts[k];
      }
      bins.merge(part, times, Integer::sum);
      added += times;
    }
    for (int budget = 0; budget < budgetLeft.length; budget++) {
      budgetLeft[budget] -= added * instance.budgetUse[filling.type][budget];
    }
    cost += added * instance.cost[filling.type];
    return added;
  }

  boolean isBetterThan(Partial other) {
    return unpacked != other.unpacked ? unpacked < other.unpacked : cost < other.cost - 1e-9;
  }
}
