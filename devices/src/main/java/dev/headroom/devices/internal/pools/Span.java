package dev.headroom.devices.internal.pools;

import dev.headroom.core.ResourceSlice;

/** The devices of a pool from {@code first} to before {@code end}, which the same nodes reach. */
public record Span(Pool pool, int first, int end, ResourceSlice.Reach reach) {
  /** Returns whether taking one of them can leave another node with less. */
  boolean joinsNodes() {
    return reach.nodeName().isEmpty() || pool.sharesCountersAcrossNodes();
  }
}
