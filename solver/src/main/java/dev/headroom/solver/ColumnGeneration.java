package dev.headroom.solver;

import dev.headroom.estimator.scaleup.PackingProblem;
import dev.headroom.estimator.scaleup.PackingSolution;
import dev.headroom.estimator.scaleup.PackingSolver;
import java.util.ArrayList;
import java.util.List;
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
  private static final long STANDARD_STEPS = 500_000_000;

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
    Effort effort = new Effort(steps, outOfTime);
    List<Part> parts = Part.of(problem);
    List<PackingSolution.Bins> bins = new ArrayList<>();
    double lowerBound = 0;
    for (int i = 0; i < parts.size(); i++) {
      Part part = parts.get(i);
      Instance instance = new Instance(part.cutFrom(problem));
      Search search = new Search(instance, effort.share(1.0 / (parts.size() - i)));
      search.best().bins.forEach((filling, count) -> bins.add(part.inWhole(filling, count)));
      lowerBound += search.lowerBound() * instance.costUnit;
    }
    return new PackingSolution(bins, lowerBound);
  }
}
