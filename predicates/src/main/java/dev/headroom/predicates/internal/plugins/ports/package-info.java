/** The plugin for host ports. */
@NullMarked
package dev.headroom.predicates.internal.plugins.ports;

import org.jspecify.annotations.NullMarked;
