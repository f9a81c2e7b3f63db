package dev.headroom.estimator.scaleup;

import dev.headroom.estimator.replicas.ReplicaEstimate;
import java.util.List;

/**
 * How many more copies of a pod fit once node groups have grown.
 *
 * @param estimate the count over present, upcoming and new nodes
 * @param groups every node group, with the new nodes that hold a copy
 * @param stoppedBy the limits without which more would fit
 */
public record GrownReplicas(
    ReplicaEstimate estimate, List<GroupGrowth> groups, List<ReachedLimit> stoppedBy) {}
