/** NodePools and catalogues of instance types, and the node groups that they stand for. */
@NullMarked
package dev.headroom.kubernetes.internal.pools;

import org.jspecify.annotations.NullMarked;
