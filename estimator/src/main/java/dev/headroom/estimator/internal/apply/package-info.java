/** Making a plan's changes in a snapshot. */
@NullMarked
package dev.headroom.estimator.internal.apply;

import org.jspecify.annotations.NullMarked;
