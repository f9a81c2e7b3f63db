/** Step 2 of a scale-up: rounds in which the best group grows. */
@NullMarked
package dev.headroom.estimator.scaleup.internal.expansion;

import org.jspecify.annotations.NullMarked;
