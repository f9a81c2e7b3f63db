/** Whom would a pod that fits nowhere preempt? */
@NullMarked
package dev.headroom.estimator.preemption;

import org.jspecify.annotations.NullMarked;
