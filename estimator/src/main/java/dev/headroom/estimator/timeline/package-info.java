/** Does a rollout, a drain or a node pool upgrade go through? */
@NullMarked
package dev.headroom.estimator.timeline;

import org.jspecify.annotations.NullMarked;
