/** How much room is left, where, and what is at risk? */
@NullMarked
package dev.headroom.estimator.capacity;

import org.jspecify.annotations.NullMarked;
