/** Flags that resize the running workloads, and the {@code max-scale} command. */
@NullMarked
package dev.headroom.cli.internal.load;

import org.jspecify.annotations.NullMarked;
