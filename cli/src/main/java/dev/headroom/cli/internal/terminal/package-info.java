/** The streams that a command runs with, and how it ends. */
@NullMarked
package dev.headroom.cli.internal.terminal;

import org.jspecify.annotations.NullMarked;
