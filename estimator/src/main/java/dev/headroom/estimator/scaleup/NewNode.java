package dev.headroom.estimator.scaleup;

import dev.headroom.core.Node;
import dev.headroom.core.NodeGroup;
import dev.headroom.core.Pod;
import dev.headroom.core.Resources;
import java.util.List;

/**
 * A node that a plan adds.
 *
 * @param node the group's template under a name of its own
 * @param daemons the DaemonSet and mirror pods that it starts with
 * @param requested what those and the planned pods ask for in all, with their number as {@code
 *     pods}
 */
public record NewNode(Node node, NodeGroup group, List<Pod> daemons, Resources requested) {
  /** Copies the list. */
  public NewNode {
    daemons = List.copyOf(daemons);
  }

  /** Returns the share of a resource that is requested, or 0 if the node has none of it. */
  public double utilization(String resource) {
    long allocatable = node.allocatable().get(resource);
    return allocatable == 0 ? 0 : (double) requested.get(resource) / allocatable;
  }
}
