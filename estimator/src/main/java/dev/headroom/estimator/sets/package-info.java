/** How many whole sets of several workloads fit. */
@NullMarked
package dev.headroom.estimator.sets;

import org.jspecify.annotations.NullMarked;
