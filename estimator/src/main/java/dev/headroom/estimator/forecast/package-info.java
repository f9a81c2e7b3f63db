/** What do the scheduler and the autoscaler make of a scale-up plan? */
@NullMarked
package dev.headroom.estimator.forecast;

import org.jspecify.annotations.NullMarked;
