/** The features that nodes declare. */
@NullMarked
package dev.headroom.predicates.internal.plugins.features;

import org.jspecify.annotations.NullMarked;
