/** The devices module, which the engine finds on the class path. It has no API of its own. */
@NullMarked
package dev.headroom.devices.internal;

import org.jspecify.annotations.NullMarked;
