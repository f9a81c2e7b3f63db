package dev.headroom.predicates;

import dev.headroom.core.Resources;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;

/**
 * How {@code NodeResourcesFit} scores a node by its share of requested resources. Immutable.
 *
 * @param weights the resources that count, each with a weight from 1 to 100; empty for CPU and
 *     memory alike
 * @param shape for {@link Type#REQUESTED_TO_CAPACITY_RATIO}, the score from 0 to 10 at each of some
 *     percentages of use, with straight lines between them
 */
public record ScoringStrategy(
    Type type, Map<String, Integer> weights, Map<Integer, Integer> shape) {
  /** The kinds of strategy. */
  public enum Type {
    /** Prefers empty nodes; kube-scheduler's default. */
    LEAST_ALLOCATED,
    /** Prefers full nodes. */
    MOST_ALLOCATED,
    /** Follows a shape. */
    REQUESTED_TO_CAPACITY_RATIO
  }

  /**
   * Checks the numbers, and copies the maps in key order.
   *
   * @throws IllegalArgumentException if one is out of range, or a needed shape is empty
   */
  public ScoringStrategy {
    weights =
        Collections.unmodifiableMap(
            new TreeMap<>(
                weights.isEmpty() ? Map.of(Resources.CPU, 1, Resources.MEMORY, 1) : weights));
    shape = Collections.unmodifiableMap(new TreeMap<>(shape));
    Ranges.requireEach("weights", weights, 1, 100);
    shape.forEach(
        (use, score) -> {
          Ranges.require("a shape's utilization", use, 0, 100);
          Ranges.require("a shape's score", score, 0, 10);
        });
    if (type == Type.REQUESTED_TO_CAPACITY_RATIO && shape.isEmpty()) {
      throw new IllegalArgumentException("RequestedToCapacityRatio needs a shape");
    }
  }

  /** Returns a strategy that needs no shape, over CPU and memory. */
  public static ScoringStrategy of(Type type) {
    return new ScoringStrategy(type, Map.of(), Map.of());
  }
}
