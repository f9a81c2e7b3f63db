package dev.headroom.core;

/**
 * What a running pod holds by its status, where its containers' amounts do not add up to that: in a
 * resize of the whole pod, for one. The pod that replaces it has none.
 *
 * @param requests in place of {@link PodSpec#heldRequests}, overhead included
 * @param scored in place of {@link PodSpec#scoredRequests} for a bound pod
 */
public record Holding(Resources requests, Resources scored) implements PodTrait {}
