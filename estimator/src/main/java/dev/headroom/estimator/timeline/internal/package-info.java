/** The timeline, and the controllers that act on it. */
@NullMarked
package dev.headroom.estimator.timeline.internal;

import org.jspecify.annotations.NullMarked;
