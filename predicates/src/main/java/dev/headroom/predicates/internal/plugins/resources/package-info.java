/** Plugins that read a node's free resources. */
@NullMarked
package dev.headroom.predicates.internal.plugins.resources;

import org.jspecify.annotations.NullMarked;
