/** Decodes claims, volumes, classes and CSI objects. */
@NullMarked
package dev.headroom.kubernetes.internal.decode.storage;

import org.jspecify.annotations.NullMarked;
