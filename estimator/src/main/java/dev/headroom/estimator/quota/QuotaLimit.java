package dev.headroom.estimator.quota;

/**
 * The quota that admits the fewest copies.
 *
 * @param copies how many more it admits; 0 if it is exceeded already
 * @param quota its {@code namespace/name}, or a ClusterQueue's name
 * @param resource the entry that runs out, such as {@code requests.cpu}
 * @param reason why it refuses the next copy, in a line
 */
public record QuotaLimit(int copies, String quota, String resource, String reason) {}
