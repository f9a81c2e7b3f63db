/** Decodes pods and their specs. */
@NullMarked
package dev.headroom.kubernetes.internal.decode.pods;

import org.jspecify.annotations.NullMarked;
