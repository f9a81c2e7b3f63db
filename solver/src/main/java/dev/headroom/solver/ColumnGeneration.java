package dev.headroom.solver;

import dev.headroom.estimator.scaleup.PackingProblem;
import dev.headroom.estimator.scaleup.PackingSolution;
import dev.headroom.estimator.scaleup.PackingSolver;
import java.util.function.BooleanSupplier;

/**
 * Packs by column generation: a linear program chooses among per-node patterns of pods, its prices
 * suggest better patterns, and the result is rounded to whole nodes.
 *
 * <pre>{@code
 * ScaleUpPlanner.builder(checker).packing(PackingMode.tight(new ColumnGeneration())).build()
 * }</pre>
 *
 * <p>Effort is counted in steps, not in time, so the result is the same on every machine. It grows
 * with the number of different items, not with their counts. Immutable and thread-safe.
 */
public final class ColumnGeneration implements PackingSolver {
  private static final long STANDARD_STEPS = 600_000_000;

  /** With more rows than this, the effort would be spent before the linear program had settled. */
  private static final int MAX_ROWS = 400;

  private final long steps;

  /** Returns a solver with the standard effort, which is a few seconds at most. */
  public ColumnGeneration() {
    this(1);
  }

  /**
   * Returns a solver with a multiple of the standard effort.
   *
   * @throws IllegalArgumentException unless the multiple is above 0
   */
  public ColumnGeneration(double effort) {
    if (!(effort > 0)) {
      throw new IllegalArgumentException("the effort must be above 0, but is " + effort);
    }
    this.steps = (long) (STANDARD_STEPS * effort);
  }

  @Override
  public PackingSolution solve(PackingProblem problem, BooleanSupplier outOfTime) {
    Instance instance = new Instance(problem);
    Effort effort = new Effort(steps, outOfTime);
    if (instance.items + instance.budgets > MAX_ROWS) {
      return ValueCorrection.complete(new Partial(instance), Integer.MAX_VALUE, effort)
          .toSolution(0);
    }
    Partial start = ValueCorrection.complete(new Partial(instance), 3, effort.share(0.1));
    return new Dive(instance, start, effort).run();
  }
}
