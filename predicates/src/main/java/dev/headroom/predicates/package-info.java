/** The scheduler's plugin framework. Start at {@link dev.headroom.predicates.PredicateChecker}. */
@NullMarked
package dev.headroom.predicates;

import org.jspecify.annotations.NullMarked;
