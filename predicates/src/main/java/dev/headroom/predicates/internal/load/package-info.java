/** Koordinator's LoadAwareScheduling. */
@NullMarked
package dev.headroom.predicates.internal.load;

import org.jspecify.annotations.NullMarked;
