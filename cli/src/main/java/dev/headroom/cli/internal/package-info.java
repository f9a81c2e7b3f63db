/** The frame around every command: the process's streams, progress, errors and exit statuses. */
@NullMarked
package dev.headroom.cli.internal;

import org.jspecify.annotations.NullMarked;
