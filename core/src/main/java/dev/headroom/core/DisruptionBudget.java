package dev.headroom.core;

/**
 * A PodDisruptionBudget.
 *
 * @param selector the pods that it covers, in its namespace
 * @param disruptionsAllowed how many of them may be evicted now
 */
public record DisruptionBudget(
    String namespace, String name, LabelSelector selector, int disruptionsAllowed)
    implements ClusterObject {}
