/** Placement primitives that all questions share. Not API. */
@NullMarked
package dev.headroom.estimator.internal;

import org.jspecify.annotations.NullMarked;
