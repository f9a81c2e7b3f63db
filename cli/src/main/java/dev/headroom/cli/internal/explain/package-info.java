/** The {@code explain} command. */
@NullMarked
package dev.headroom.cli.internal.explain;

import org.jspecify.annotations.NullMarked;
