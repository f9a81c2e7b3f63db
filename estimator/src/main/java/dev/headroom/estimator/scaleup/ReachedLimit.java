package dev.headroom.estimator.scaleup;

import dev.headroom.estimator.Limits;
import dev.headroom.estimator.StopReason;

/**
 * A limit that kept pods out of a plan.
 *
 * @param subject the node group for {@link Kind#GROUP_SIZE}, the resource for {@link
 *     Kind#CLUSTER_RESOURCE}, otherwise empty
 * @param description a phrase for people, such as {@code node group gpu is at its maximum of 4}
 */
public record ReachedLimit(Kind kind, String subject, String description) {
  /** What was limited. */
  public enum Kind {
    /** A node group's maximum size. */
    GROUP_SIZE,
    /** The cluster's number of nodes. */
    CLUSTER_NODES,
    /** The cluster's total of a resource. */
    CLUSTER_RESOURCE,
    /** The nodes that one question may simulate. */
    SIMULATED_NODES,
    /** The replicas that one question may simulate. */
    REPLICAS,
    /** The time that one question may take. */
    TIME
  }

  static ReachedLimit of(StopReason reason, Limits limits) {
    return switch (reason) {
      case NODE_LIMIT ->
          new ReachedLimit(
              Kind.SIMULATED_NODES,
              "",
              "the limit of " + limits.maxNodes() + " simulated nodes is reached");
      case REPLICA_LIMIT ->
          new ReachedLimit(Kind.REPLICAS, "", "the limit on simulated replicas is reached");
      case TIME_LIMIT -> new ReachedLimit(Kind.TIME, "", "the time limit is reached");
    };
  }

  @Override
  public String toString() {
    return description;
  }
}
