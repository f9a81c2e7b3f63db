/** How many nodes of one kind do some pods need? */
@NullMarked
package dev.headroom.estimator.binpacking;

import org.jspecify.annotations.NullMarked;
