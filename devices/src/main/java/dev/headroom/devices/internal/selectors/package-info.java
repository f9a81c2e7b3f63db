/** Device selectors in CEL. */
@NullMarked
package dev.headroom.devices.internal.selectors;

import org.jspecify.annotations.NullMarked;
