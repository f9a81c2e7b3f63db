/** The naive answers that the fast paths are tested against. Not published. */
@NullMarked
package dev.headroom.reference;

import org.jspecify.annotations.NullMarked;
