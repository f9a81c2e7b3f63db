/** The {@code scale-down} command. */
@NullMarked
package dev.headroom.cli.internal.scaledown;

import org.jspecify.annotations.NullMarked;
