package dev.headroom.snapshot.internal.nodes;

/**
 * What placing a pod has decided about an unbound claim.
 *
 * @param claim the claim's {@code namespace/name}
 * @param volume the static volume that it takes, or empty if one is to be provisioned
 * @param node the node that the pod was put on
 */
public record AssumedClaim(String claim, String volume, String node) implements Assumption {}
