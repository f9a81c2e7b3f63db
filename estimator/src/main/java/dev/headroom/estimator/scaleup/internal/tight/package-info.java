/** Step 3 of a scale-up, for tight packing. */
@NullMarked
package dev.headroom.estimator.scaleup.internal.tight;

import org.jspecify.annotations.NullMarked;
