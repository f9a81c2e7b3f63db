/** Plugins that read taints and cordons. */
@NullMarked
package dev.headroom.predicates.internal.plugins.taints;

import org.jspecify.annotations.NullMarked;
