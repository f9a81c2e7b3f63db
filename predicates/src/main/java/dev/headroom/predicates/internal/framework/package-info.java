/** Runs plugins: which are on, in what order, and what they say about one pod. */
@NullMarked
package dev.headroom.predicates.internal.framework;

import org.jspecify.annotations.NullMarked;
