/** Which nodes can go, and where do their pods move? */
@NullMarked
package dev.headroom.estimator.scaledown;

import org.jspecify.annotations.NullMarked;
