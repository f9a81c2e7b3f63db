package dev.headroom.core;

import java.util.List;

/**
 * The nominal quota that a new pod draws on in a Kueue ClusterQueue. A gang is admitted only if all
 * its pods stay within it. Immutable.
 *
 * @param queue the ClusterQueue's name
 */
public record QueueQuota(String queue, List<Share> shares) implements PodTrait {
  /**
   * One resource of one flavor.
   *
   * @param free what the jobs that the queue has already admitted leave of it
   */
  public record Share(String flavor, String resource, long free) {
    /** Returns how much of it a pod takes. */
    public long takenBy(PodSpec spec) {
      return resource.equals(Resources.PODS) ? 1 : spec.requests().get(resource);
    }

    /** Says that a request passes what is left of it. */
    public String refusal(String queue, long requested, long left) {
      return "exceeded nominal quota of ClusterQueue %s: requested %s=%s, %s"
          .formatted(
              queue,
              resource,
              Resources.format(resource, requested),
              flavor.isEmpty()
                  ? "for which it has no flavor that suits the pod"
                  : "flavor %s has %s left".formatted(flavor, Resources.format(resource, left)));
    }
  }

  /** Copies the list. */
  public QueueQuota {
    shares = List.copyOf(shares);
  }
}
