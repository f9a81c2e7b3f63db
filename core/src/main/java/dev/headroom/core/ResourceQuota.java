package dev.headroom.core;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A ResourceQuota. CPU amounts are millicores under each of their names ({@code cpu}, {@code
 * requests.cpu} and {@code limits.cpu}); all others are whole units.
 *
 * @param hard the limits, by the quota's own resource names
 * @param used what is used of them, or null if the quota has no status
 * @param scopes conditions keyed by scope name, all of which a pod must meet to count; a plain
 *     scope is an {@code Exists} condition
 */
public record ResourceQuota(
    String namespace,
    String name,
    Resources hard,
    @Nullable Resources used,
    List<Requirement> scopes)
    implements ClusterObject {
  /** Copies the list. */
  public ResourceQuota {
    scopes = List.copyOf(scopes);
  }
}
