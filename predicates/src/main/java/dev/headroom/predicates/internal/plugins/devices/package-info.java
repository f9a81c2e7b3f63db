/** The plugin for device claims. */
@NullMarked
package dev.headroom.predicates.internal.plugins.devices;

import org.jspecify.annotations.NullMarked;
