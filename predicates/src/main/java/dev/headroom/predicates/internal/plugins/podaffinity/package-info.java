/** The plugin for affinity between pods. */
@NullMarked
package dev.headroom.predicates.internal.plugins.podaffinity;

import org.jspecify.annotations.NullMarked;
