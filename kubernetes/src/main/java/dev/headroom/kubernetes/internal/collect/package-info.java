/** Gathers decoded objects, and completes those that depend on others. */
@NullMarked
package dev.headroom.kubernetes.internal.collect;

import org.jspecify.annotations.NullMarked;
