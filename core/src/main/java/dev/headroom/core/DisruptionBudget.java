package dev.headroom.core;

import java.util.Set;

/**
 * A PodDisruptionBudget.
 *
 * @param selector the pods that it covers, in its namespace
 * @param disruptionsAllowed how many of its ready pods may be evicted now
 * @param currentHealthy how many of its pods are ready
 * @param desiredHealthy how many must be
 * @param alwaysEvictsUnready whether its {@code unhealthyPodEvictionPolicy} is {@code AlwaysAllow}
 * @param stale whether its status is older than its spec, which makes it refuse every eviction
 * @param disruptedPods the names of the pods whose eviction it has granted and counted already
 */
public record DisruptionBudget(
    String namespace,
    String name,
    LabelSelector selector,
    int disruptionsAllowed,
    int currentHealthy,
    int desiredHealthy,
    boolean alwaysEvictsUnready,
    boolean stale,
    Set<String> disruptedPods)
    implements ClusterObject {
  /** Copies the set. */
  public DisruptionBudget {
    disruptedPods = Set.copyOf(disruptedPods);
  }

  /** Makes a budget of which only the allowance is known. It treats unready pods as ready ones. */
  public DisruptionBudget(
      String namespace, String name, LabelSelector selector, int disruptionsAllowed) {
    this(
        namespace,
        name,
        selector,
        disruptionsAllowed,
        disruptionsAllowed,
        0,
        false,
        false,
        Set.of());
  }
}
