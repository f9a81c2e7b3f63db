package dev.headroom.solver;

import dev.headroom.estimator.scaleup.PackingProblem;
import java.util.Arrays;
import java.util.List;

/** A {@link PackingProblem} in arrays. */
final class Instance {
  final int items;
  final int types;
  final int budgets;
  final int[] demand;

  /** By item, then dimension. */
  final long[][] size;

  final int[][] conflicts;

  /** By type, then dimension. */
  final long[][] capacity;

  /** By type, then item; never more than the capacity holds. */
  final int[][] maxPerBin;

  /** By type, in units of the cheapest type that is not free. */
  final double[] cost;

  final double costUnit;

  /** By type, then budget. */
  final long[][] budgetUse;

  final long[] budgetAmount;

  Instance(PackingProblem problem) {
    List<PackingProblem.Item> all = problem.items();
    List<PackingProblem.BinType> binTypes = problem.binTypes();
    items = all.size();
    types = binTypes.size();
    budgets = problem.budgets().size();
    demand = all.stream().mapToInt(PackingProblem.Item::count).toArray();
    size = all.stream().map(item -> array(item.size())).toArray(long[][]::new);
    conflicts =
        all.stream()
            .map(item -> item.conflicts().stream().mapToInt(i -> i).sorted().toArray())
            .toArray(int[][]::new);
    capacity = binTypes.stream().map(type -> array(type.capacity())).toArray(long[][]::new);
    costUnit =
        binTypes.stream().mapToDouble(type -> type.cost()).filter(c -> c > 0).min().orElse(1);
    cost = binTypes.stream().mapToDouble(type -> type.cost() / costUnit).toArray();
    budgetAmount = problem.budgets().stream().mapToLong(PackingProblem.Budget::amount).toArray();
    budgetUse = new long[types][budgets];
    maxPerBin = new int[types][items];
    for (int type = 0; type < types; type++) {
      for (int budget = 0; budget < budgets; budget++) {
        budgetUse[type][budget] = problem.budgets().get(budget).usePerBin().get(type);
      }
      for (int item = 0; item < items; item++) {
        maxPerBin[type][item] =
            copies(size[item], capacity[type], all.get(item).maxPerBin().get(type));
      }
    }
  }

  private static long[] array(List<Long> values) {
    return values.stream().mapToLong(value -> value).toArray();
  }

  /** Returns how many times a vector fits into another, up to a limit. */
  static int copies(long[] each, long[] room, int limit) {
    long copies = limit;
    for (int i = 0; i < each.length; i++) {
      if (each[i] > 0) {
        copies = Math.min(copies, room[i] / each[i]);
      }
    }
    return (int) Math.max(0, copies);
  }

  /** Returns what one bin of a type takes from the budgets, at some prices. */
  double budgetCharge(int type, double[] budgetPrices) {
    double charge = 0;
    for (int budget = 0; budget < budgets; budget++) {
      charge += budgetPrices[budget] * budgetUse[type][budget];
    }
    return charge;
  }

  /** Returns the least cost at or above a bound that whole bins can be shown to have. */
  double roundUp(double bound) {
    boolean whole = Arrays.stream(cost).allMatch(each -> each == Math.rint(each));
    return whole ? Math.ceil(bound - 1e-6) : bound;
  }
}
