/** What the commands share: their flags, and the steps of a question. */
@NullMarked
package dev.headroom.cli.internal.command;

import org.jspecify.annotations.NullMarked;
