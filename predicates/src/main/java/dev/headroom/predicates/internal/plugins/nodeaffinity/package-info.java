/** Plugins that read a node's labels and name. */
@NullMarked
package dev.headroom.predicates.internal.plugins.nodeaffinity;

import org.jspecify.annotations.NullMarked;
