/** The {@code headroom} command. Its flags and output are the interface; its classes are not. */
@NullMarked
package dev.headroom.cli;

import org.jspecify.annotations.NullMarked;
