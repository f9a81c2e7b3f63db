/** Koordinator's LoadAwareScheduling. */
@NullMarked
package dev.headroom.predicates.internal.plugins.loadaware;

import org.jspecify.annotations.NullMarked;
