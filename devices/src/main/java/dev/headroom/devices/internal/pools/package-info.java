/** Which devices there are, and which are in use. */
@NullMarked
package dev.headroom.devices.internal.pools;

import org.jspecify.annotations.NullMarked;
