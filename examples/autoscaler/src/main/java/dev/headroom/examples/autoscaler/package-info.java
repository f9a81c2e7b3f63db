/** A small cluster autoscaler. It uses public types alone. */
@NullMarked
package dev.headroom.examples.autoscaler;

import org.jspecify.annotations.NullMarked;
