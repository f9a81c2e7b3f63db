/** A scale-up's pods on the way in, and its plan on the way out. */
@NullMarked
package dev.headroom.estimator.scaleup.internal.plan;

import org.jspecify.annotations.NullMarked;
