/** The search behind tight packing, apart from the engine because it needs an LP library. */
@NullMarked
package dev.headroom.solver;

import org.jspecify.annotations.NullMarked;
