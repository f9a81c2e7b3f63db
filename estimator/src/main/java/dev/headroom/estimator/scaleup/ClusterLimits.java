package dev.headroom.estimator.scaleup;

import dev.headroom.core.Resources;

/**
 * The most that a cluster may hold across all node groups, present and upcoming nodes included.
 *
 * @param maxNodes the most nodes
 * @param maxResources the most of each listed resource that the nodes may have allocatable in all;
 *     resources that are not listed have no limit
 */
public record ClusterLimits(int maxNodes, Resources maxResources) {
  /** No limits at all. */
  public static final ClusterLimits NONE = new ClusterLimits(Integer.MAX_VALUE, Resources.NONE);

  /**
   * Checks the count.
   *
   * @throws IllegalArgumentException if it is negative
   */
  public ClusterLimits {
    if (maxNodes < 0) {
      throw new IllegalArgumentException("maxNodes must not be negative, but is " + maxNodes);
    }
  }
}
