package dev.headroom.predicates;

import dev.headroom.core.Pod;
import dev.headroom.core.Resources;
import dev.headroom.predicates.internal.plugins.loadaware.ScaledEstimator;
import java.util.Map;

/**
 * Guesses what a pod will use before it has been measured. It must be thread-safe, and give the
 * same answer for every replica of a workload.
 */
@FunctionalInterface
public interface UsageEstimator {
  /** Returns the usage, under the names that nodes report it by, such as {@code cpu}. */
  Resources estimate(Pod pod);

  /**
   * Returns Koordinator's default estimator: a percentage of the larger of request and limit, read
   * from the resources of the pod's priority class. O(containers) for each pod.
   *
   * @param scalingFactors percentages from 1 to 100; CPU has 85 and memory 70 unless given
   * @param customizable whether a pod's annotation may override them
   * @throws IllegalArgumentException if a percentage is out of range
   */
  static UsageEstimator scaled(Map<String, Integer> scalingFactors, boolean customizable) {
    return new ScaledEstimator(
        Ranges.requireEach("estimatedScalingFactors", scalingFactors, 1, 100), customizable);
  }
}
