/** The {@code scale-up} command. */
@NullMarked
package dev.headroom.cli.internal.scaleup;

import org.jspecify.annotations.NullMarked;
