/** Which pods leave a node, and which budgets cover them. */
@NullMarked
package dev.headroom.estimator.internal.eviction;

import org.jspecify.annotations.NullMarked;
