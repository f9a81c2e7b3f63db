/** The capacity report, once or from a running process. */
@NullMarked
package dev.headroom.cli.internal.capacity;

import org.jspecify.annotations.NullMarked;
