/** The naive answers that define what the fast estimators must give. For tests and benchmarks. */
@NullMarked
package dev.headroom.estimator.internal.reference;

import org.jspecify.annotations.NullMarked;
