package dev.headroom.estimator.consolidation;

import dev.headroom.estimator.scaledown.ScaleDownRequest;
import dev.headroom.estimator.scaleup.ClusterLimits;

/**
 * What a consolidation may do. Immutable.
 *
 * <pre>{@code
 * ConsolidationRequest.of(ScaleDownRequest.builder().groups(groups).build()).withMaxMoves(100)
 * }</pre>
 */
public final class ConsolidationRequest {
  private final ScaleDownRequest scaleDown;
  private final ClusterLimits clusterLimits;
  private final int maxMoves;

  private ConsolidationRequest(
      ScaleDownRequest scaleDown, ClusterLimits clusterLimits, int maxMoves) {
    this.scaleDown = scaleDown;
    this.clusterLimits = clusterLimits;
    this.maxMoves = maxMoves;
  }

  /**
   * Returns a request with a scale-down's candidates, drain rules and pending pods. Its groups
   * price the present nodes, and those that have a price may grow.
   */
  public static ConsolidationRequest of(ScaleDownRequest scaleDown) {
    return new ConsolidationRequest(scaleDown, ClusterLimits.NONE, Integer.MAX_VALUE);
  }

  /** Returns this request with limits that hold even while a step has both old and new nodes. */
  public ConsolidationRequest withClusterLimits(ClusterLimits limits) {
    return new ConsolidationRequest(scaleDown, limits, maxMoves);
  }

  /**
   * Returns this request with a plan that ends before the step that would pass so many moves.
   *
   * @throws IllegalArgumentException if the number is negative
   */
  public ConsolidationRequest withMaxMoves(int moves) {
    if (moves < 0) {
      throw new IllegalArgumentException("the most moves must not be negative, but is " + moves);
    }
    return new ConsolidationRequest(scaleDown, clusterLimits, moves);
  }

  /** Returns the groups, the candidates, the drain rules and the pending pods. */
  public ScaleDownRequest scaleDown() {
    return scaleDown;
  }

  /** Returns the limits that hold across the groups. */
  public ClusterLimits clusterLimits() {
    return clusterLimits;
  }

  /** Returns the most moves that all steps together may have. */
  public int maxMoves() {
    return maxMoves;
  }
}
