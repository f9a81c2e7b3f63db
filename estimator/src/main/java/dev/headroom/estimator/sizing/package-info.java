/** How large must a cluster be, with room to spare and the means to outlive a failure? */
@NullMarked
package dev.headroom.estimator.sizing;

import org.jspecify.annotations.NullMarked;
