package dev.headroom.estimator.scaleup;

import dev.headroom.core.NodeGroup;
import java.util.OptionalDouble;

/**
 * What a plan asks of one node group.
 *
 * @param presentNodes its nodes in the cluster, starting ones included
 * @param upcomingNodes those that it has been asked for and lacks
 * @param newNodes those that the plan adds
 */
public record GroupGrowth(NodeGroup group, int presentNodes, int upcomingNodes, int newNodes) {
  /** Returns the price of the new nodes, if the group has a price. */
  public OptionalDouble costPerHour() {
    Double price = group.pricePerHour();
    return price == null ? OptionalDouble.empty() : OptionalDouble.of(price * newNodes);
  }
}
