/** Which nodes and pods are special, starting or leaving: decided here for all questions. */
@NullMarked
package dev.headroom.estimator.internal.lifecycle;

import org.jspecify.annotations.NullMarked;
