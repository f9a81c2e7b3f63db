package dev.headroom.estimator.scaleup;

import dev.headroom.core.Node;

/**
 * A node that is on its way, and that a plan counts on without asking for it.
 *
 * @param node the node as it will be once it has started
 * @param group its node group's name, or empty if it has none
 * @param registered true if it is in the cluster and still starting; false if its group has been
 *     asked for it and lacks it
 */
public record UpcomingNode(Node node, String group, boolean registered) {}
