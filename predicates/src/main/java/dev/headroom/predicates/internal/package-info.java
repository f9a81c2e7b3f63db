/** The scheduling cycle, shared with the estimators. Not API. */
@NullMarked
package dev.headroom.predicates.internal;

import org.jspecify.annotations.NullMarked;
