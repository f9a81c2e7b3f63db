/** What plugins ask about a cluster, and the indexes that answer. */
@NullMarked
package dev.headroom.snapshot.internal.index;

import org.jspecify.annotations.NullMarked;
