package dev.headroom.estimator.scaleup;

import java.util.function.BooleanSupplier;

/**
 * The search behind tight packing. {@code headroom-solver} provides one. The planner passes every
 * placement through the filters, so a solver cannot make a plan wrong. Plans made at the same time
 * share it, so it must be thread-safe.
 */
@FunctionalInterface
public interface PackingSolver {
  /**
   * Packs the items as cheaply as a bounded effort allows. The same problem must give the same
   * solution, unless it is cut short.
   *
   * @param outOfTime once this is true, return the best so far; it may also throw, to cancel
   */
  PackingSolution solve(PackingProblem problem, BooleanSupplier outOfTime);
}
