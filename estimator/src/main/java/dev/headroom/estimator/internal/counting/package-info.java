/** Counts copies by arithmetic where it can, and through the scheduler otherwise. */
@NullMarked
package dev.headroom.estimator.internal.counting;

import org.jspecify.annotations.NullMarked;
