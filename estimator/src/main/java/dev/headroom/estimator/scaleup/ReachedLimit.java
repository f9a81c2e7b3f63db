package dev.headroom.estimator.scaleup;

/**
 * A limit that kept pods out of a plan.
 *
 * @param subject the node group for {@link Kind#GROUP_SIZE}, the resource for {@link
 *     Kind#CLUSTER_RESOURCE}, {@link #PACKING} or else empty
 * @param description a phrase for people, such as {@code node group gpu is at its maximum of 4}
 */
public record ReachedLimit(Kind kind, String subject, String description) {
  /**
   * The subject of a time limit that left a first-fit plan where a scheduler packing was asked for.
   */
  public static final String PACKING = "packing";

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

  @Override
  public String toString() {
    return description;
  }
}
