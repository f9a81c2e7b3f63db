package dev.headroom.solver;

import java.util.Arrays;

/** Costs below which the items that remain cannot be packed. */
final class Bounds {
  private Bounds() {}

  /** Returns the bound from pricing each item by its size, in the dimension that gives the most. */
  static double byVolume(Partial partial) {
    Instance instance = partial.instance;
    double bound = 0;
    for (int d = 0; d < instance.capacity[0].length; d++) {
      int dimension = d;
      double[] prices = Arrays.stream(instance.size).mapToDouble(size -> size[dimension]).toArray();
      double[] ceilings =
          Arrays.stream(instance.capacity).mapToDouble(room -> room[dimension]).toArray();
      bound = Math.max(bound, byPrices(partial, prices, new double[instance.budgets], ceilings));
    }
    return bound;
  }

  /**
   * Prices that let no bin be worth more than it costs prove a bound, whatever their source, so it
   * does not rest on the LP library's accuracy. The prices are scaled until that holds. No scaling
   * helps a free bin, so all of those are taken to be used, each at its ceiling.
   *
   * @param ceilings by type: a value that no filling exceeds at these prices
   */
  static double byPrices(
      Partial partial, double[] itemPrices, double[] budgetPrices, double[] ceilings) {
    Instance instance = partial.instance;
    double worth = 0;
    for (int item = 0; item < instance.items; item++) {
      worth += partial.demand[item] * itemPrices[item] * (1 - 1e-9);
    }
    for (int budget = 0; budget < instance.budgets; budget++) {
      worth -= partial.budgetLeft[budget] * budgetPrices[budget];
    }
    double scale = 1;
    for (int type = 0; type < instance.types; type++) {
      double surplus = ceilings[type] - instance.budgetCharge(type, budgetPrices);
      if (surplus > 0 && instance.cost[type] > 0) {
        scale = Math.min(scale, instance.cost[type] / surplus);
      } else if (surplus > 0) {
        worth -= surplus * Math.min(partial.binsLeft(type), partial.unpacked());
      }
    }
    return scale * worth;
  }
}
