/** The {@code fit} command. */
@NullMarked
package dev.headroom.cli.internal.fit;

import org.jspecify.annotations.NullMarked;
