/** The workloads that a cluster runs, as its pods and controllers show them. */
@NullMarked
package dev.headroom.estimator.internal.workloads;

import org.jspecify.annotations.NullMarked;
