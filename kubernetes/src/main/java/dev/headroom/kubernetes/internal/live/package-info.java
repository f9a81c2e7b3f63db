/** Lists and watches a live cluster. */
@NullMarked
package dev.headroom.kubernetes.internal.live;

import org.jspecify.annotations.NullMarked;
