package dev.headroom.core;

/**
 * A HorizontalPodAutoscaler or a KEDA ScaledObject: the sizes between which it keeps a workload.
 *
 * @param id its own kind and name
 * @param target the workload, in the same namespace
 */
public record PodAutoscaler(
    String namespace, Owner id, Owner target, int minReplicas, int maxReplicas)
    implements ClusterObject {
  /** A kind. */
  public static final String HPA = "HorizontalPodAutoscaler";

  /** A kind. KEDA also makes an HPA for each, which does the work above one replica. */
  public static final String SCALED_OBJECT = "ScaledObject";

  /**
   * Checks the bounds.
   *
   * @throws IllegalArgumentException if they are negative, or the wrong way round
   */
  public PodAutoscaler {
    if (minReplicas < 0 || maxReplicas < minReplicas) {
      throw new IllegalArgumentException(
          "%s: needs 0 <= minReplicas <= maxReplicas, but they are %s and %s"
              .formatted(id, minReplicas, maxReplicas));
    }
  }

  /** Returns {@code Kind/name}. */
  @Override
  public String name() {
    return id.toString();
  }

  /** Returns whether it acts on a workload of some size: 0 switches an ordinary HPA off. */
  public boolean isActiveAt(int replicas) {
    return replicas > 0 || minReplicas == 0 || id.kind().equals(SCALED_OBJECT);
  }
}
