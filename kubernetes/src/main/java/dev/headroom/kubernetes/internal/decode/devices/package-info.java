/** Devices, and claims on them. */
@NullMarked
package dev.headroom.kubernetes.internal.decode.devices;

import org.jspecify.annotations.NullMarked;
