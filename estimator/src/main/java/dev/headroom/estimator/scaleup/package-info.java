/**
 * Which nodes must be added for pods to run: one plan across all node groups, with a lower bound.
 * Start at {@code ScaleUpPlanner}.
 */
@NullMarked
package dev.headroom.estimator.scaleup;

import org.jspecify.annotations.NullMarked;
