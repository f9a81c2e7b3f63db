/** Proposes steps with the scale-down and scale-up planners, checks them, and orders them. */
@NullMarked
package dev.headroom.estimator.consolidation.internal;

import org.jspecify.annotations.NullMarked;
