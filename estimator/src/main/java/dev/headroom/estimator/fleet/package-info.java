/**
 * Capacity across clusters. A {@link dev.headroom.estimator.fleet.Fleet} asks each member how many
 * replicas it can take, and a {@link dev.headroom.estimator.fleet.Divider} splits a workload by the
 * answers. The arithmetic is Karmada's.
 */
@NullMarked
package dev.headroom.estimator.fleet;

import org.jspecify.annotations.NullMarked;
