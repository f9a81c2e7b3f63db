/** The plugin for topology spread. */
@NullMarked
package dev.headroom.predicates.internal.plugins.spread;

import org.jspecify.annotations.NullMarked;
