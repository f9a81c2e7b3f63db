package dev.headroom.estimator.fleet;

/**
 * Why a cluster takes no new replicas, whatever room it has.
 *
 * @param reason words that follow "it is", such as {@code not ready}
 * @param keepsReplicas whether those that it runs may stay; otherwise they are placed anew
 * @see Divider#withClosures
 */
public record Closure(String reason, boolean keepsReplicas) {}
