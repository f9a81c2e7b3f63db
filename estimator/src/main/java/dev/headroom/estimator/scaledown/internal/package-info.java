/** The drain rules, and the sweeps that find nodes to remove. Consolidation shares them. */
@NullMarked
package dev.headroom.estimator.scaledown.internal;

import org.jspecify.annotations.NullMarked;
