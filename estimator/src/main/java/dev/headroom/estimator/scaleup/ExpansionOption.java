package dev.headroom.estimator.scaleup;

import dev.headroom.core.NodeGroup;
import dev.headroom.core.Resources;
import java.util.OptionalDouble;

/**
 * What would come of growing one node group for the pods that are still without a node.
 *
 * @param newNodes the nodes that it adds, with any from other groups that spread calls for
 * @param pods the number of pods that it places
 * @param requested what those pods ask for in all
 * @param allocatable what those nodes have in all
 * @param costPerHour the price of those nodes, if all have one
 */
public record ExpansionOption(
    NodeGroup group,
    int newNodes,
    int pods,
    Resources requested,
    Resources allocatable,
    OptionalDouble costPerHour) {}
