/** Chooses the node types and their pods together, for the lowest cost. */
@NullMarked
package dev.headroom.estimator.scaleup.internal.cheapest;

import org.jspecify.annotations.NullMarked;
