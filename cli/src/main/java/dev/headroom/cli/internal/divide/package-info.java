/** The {@code divide} command. */
@NullMarked
package dev.headroom.cli.internal.divide;

import org.jspecify.annotations.NullMarked;
