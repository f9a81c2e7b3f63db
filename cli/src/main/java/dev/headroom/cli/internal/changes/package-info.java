/** The {@code rollout} and {@code drain} commands. */
@NullMarked
package dev.headroom.cli.internal.changes;

import org.jspecify.annotations.NullMarked;
