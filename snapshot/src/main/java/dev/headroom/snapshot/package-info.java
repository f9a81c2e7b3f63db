/**
 * Cluster state that can be forked, changed and put back. Start at {@link
 * dev.headroom.snapshot.ClusterSnapshot}.
 */
@NullMarked
package dev.headroom.snapshot;

import org.jspecify.annotations.NullMarked;
