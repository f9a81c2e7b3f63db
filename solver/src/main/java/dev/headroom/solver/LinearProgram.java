package dev.headroom.solver;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.ojalgo.optimisation.Optimisation;
import org.ojalgo.optimisation.linear.LinearSolver;
import org.ojalgo.structure.Mutate2D;

/**
 * The cheapest way to cover what remains with given fillings, if bins could be used in fractions.
 * An item may also be left out, at a penalty, so that there is always a solution.
 */
final class LinearProgram {
  private static final double PENALTY_IN_BINS = 100;
  private static final int MAX_PIVOTS_PER_ROW = 50;

  final List<Filling> fillings;

  /** By filling: the number of bins. */
  final double[] bins;

  /** By item: what one more would cost. */
  final double[] itemPrices;

  /** By budget: what one more unit would save. */
  final double[] budgetPrices;

  final double cost;
  private final Instance instance;

  private LinearProgram(
      Partial partial,
      List<Filling> fillings,
      int[] rowOf,
      LinearSolver solver,
      Optimisation.Result result) {
    this.instance = partial.instance;
    this.fillings = fillings;
    this.cost = result.getValue();
    bins = new double[fillings.size()];
    Arrays.setAll(bins, result::doubleValue);
    itemPrices = new double[instance.items];
    Arrays.setAll(itemPrices, i -> rowOf[i] < 0 ? 0 : price(solver, rowOf[i]));
    budgetPrices = new double[instance.budgets];
    Arrays.setAll(budgetPrices, b -> price(solver, b) / unit(instance, b));
  }

  /** Returns the optimum, or null if the library did not reach it. */
  static @Nullable LinearProgram solve(Partial partial, List<Filling> fillings, Effort effort) {
    Instance instance = partial.instance;
    int[] rowOf = new int[instance.items];
    int rows = instance.budgets;
    for (int item = 0; item < instance.items; item++) {
      rowOf[item] = partial.demand[item] > 0 ? rows++ : -1;
    }
    double penalty = PENALTY_IN_BINS * (1 + Arrays.stream(instance.cost).max().orElse(0));
    double[] costs = new double[fillings.size() + rows - instance.budgets];
    Arrays.setAll(costs, j -> j < fillings.size() ? instance.cost[fillings.get(j).type] : penalty);
    double[] limits = new double[rows];
    for (int budget = 0; budget < instance.budgets; budget++) {
      limits[budget] = partial.budgetLeft[budget] / unit(instance, budget);
    }
    for (int item = 0; item < instance.items; item++) {
      if (rowOf[item] >= 0) {
        limits[rowOf[item]] = -partial.demand[item];
      }
    }
    LinearSolver.Builder builder = LinearSolver.newBuilder(costs);
    Mutate2D body = builder.inequalities(limits);
    for (int column = 0; column < fillings.size(); column++) {
      Filling filling = fillings.get(column);
      for (int budget = 0; budget < instance.budgets; budget++) {
        body.set(budget, column, instance.budgetUse[filling.type][budget] / unit(instance, budget));
      }
      for (int k = 0; k < filling.items.length; k++) {
        body.set(rowOf[filling.items[k]], column, -1.0 * filling.counts[k]);
      }
    }
    for (int row = instance.budgets; row < rows; row++) {
      body.set(row, fillings.size() + row - instance.budgets, -1.0);
    }
    Optimisation.Options options = new Optimisation.Options();
    options.linear().dual();
    options.sparse = false;
    options.iterations_abort = MAX_PIVOTS_PER_ROW * rows;
    LinearSolver solver = builder.build(options);
    Optimisation.Result result = solver.solve();
    effort.spend(10_000 + (long) rows * rows * costs.length / 5);
    return result.getState().isOptimal()
        ? new LinearProgram(partial, fillings, rowOf, solver, result)
        : null;
  }

  /** Rounds off the noise, so that prices that should be equal, or 0, are. */
  private static double price(LinearSolver solver, int row) {
    return Math.max(0, Math.rint(solver.getDualMultiplier(row) * 0x1p36) / 0x1p36);
  }

  /** Budgets may count bytes, so each row is scaled to its largest entry. */
  private static double unit(Instance instance, int budget) {
    long largest = 1;
    for (long[] use : instance.budgetUse) {
      largest = Math.max(largest, use[budget]);
    }
    return (double) largest;
  }

  /** Returns the value above which a filling would lower the cost. */
  double breakEven(int type) {
    return instance.cost[type] + instance.budgetCharge(type, budgetPrices);
  }

  double reducedCost(Filling filling) {
    return breakEven(filling.type) - filling.value(itemPrices);
  }
}
