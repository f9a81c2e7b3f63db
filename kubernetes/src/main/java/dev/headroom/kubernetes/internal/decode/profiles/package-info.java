/** Decodes a scheduler configuration. */
@NullMarked
package dev.headroom.kubernetes.internal.decode.profiles;

import org.jspecify.annotations.NullMarked;
