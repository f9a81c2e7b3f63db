/** A scheduler plugin that gives each rack to one tenant. It uses public types alone. */
@NullMarked
package dev.headroom.examples.racks;

import org.jspecify.annotations.NullMarked;
