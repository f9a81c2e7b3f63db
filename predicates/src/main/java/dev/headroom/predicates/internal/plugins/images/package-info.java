/** The images that nodes hold. */
@NullMarked
package dev.headroom.predicates.internal.plugins.images;

import org.jspecify.annotations.NullMarked;
