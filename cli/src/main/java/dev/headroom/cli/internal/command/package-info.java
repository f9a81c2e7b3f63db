/** The commands and their flags. Each reads its input, makes a library call and gives a report. */
@NullMarked
package dev.headroom.cli.internal.command;

import org.jspecify.annotations.NullMarked;
