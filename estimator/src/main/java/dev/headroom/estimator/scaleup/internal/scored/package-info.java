/** Step 3 of a scale-up, for scheduler packing. */
@NullMarked
package dev.headroom.estimator.scaleup.internal.scored;

import org.jspecify.annotations.NullMarked;
