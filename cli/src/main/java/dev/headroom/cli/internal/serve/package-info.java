/** The {@code serve} command. */
@NullMarked
package dev.headroom.cli.internal.serve;

import org.jspecify.annotations.NullMarked;
