package dev.headroom.estimator.timeline;

import dev.headroom.core.NodeGroup;
import dev.headroom.estimator.scaleup.ClusterLimits;
import dev.headroom.estimator.scaleup.ScaleUpPlanner;
import dev.headroom.estimator.scaleup.ScaleUpRequest;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The autoscaler that may add nodes for the pods that a change leaves pending. Immutable.
 *
 * @param now see {@link ScaleUpRequest#now}
 */
public record Autoscaling(
    ScaleUpPlanner planner, List<NodeGroup> groups, ClusterLimits limits, @Nullable Instant now) {
  /** Copies the list. */
  public Autoscaling {
    groups = List.copyOf(groups);
  }

  /** Returns one with no limits but the groups' own. */
  public static Autoscaling of(ScaleUpPlanner planner, List<NodeGroup> groups) {
    return new Autoscaling(planner, groups, ClusterLimits.NONE, null);
  }
}
