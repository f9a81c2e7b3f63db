/** Chooses the pods that make way for one of higher priority. */
@NullMarked
package dev.headroom.estimator.internal.preemption;

import org.jspecify.annotations.NullMarked;
