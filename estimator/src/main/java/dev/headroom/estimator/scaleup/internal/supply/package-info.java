/** Step 1 of a scale-up: the nodes that there are, and those that may be added. */
@NullMarked
package dev.headroom.estimator.scaleup.internal.supply;

import org.jspecify.annotations.NullMarked;
