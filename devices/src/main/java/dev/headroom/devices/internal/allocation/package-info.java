/** The search for devices that meet claims. */
@NullMarked
package dev.headroom.devices.internal.allocation;

import org.jspecify.annotations.NullMarked;
