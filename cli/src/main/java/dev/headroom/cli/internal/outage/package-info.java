/** The {@code outage} command. */
@NullMarked
package dev.headroom.cli.internal.outage;

import org.jspecify.annotations.NullMarked;
