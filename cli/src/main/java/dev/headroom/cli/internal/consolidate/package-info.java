/** The {@code consolidate} command. */
@NullMarked
package dev.headroom.cli.internal.consolidate;

import org.jspecify.annotations.NullMarked;
