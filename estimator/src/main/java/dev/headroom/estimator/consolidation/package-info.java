/** How cheaply could a cluster run, and by which steps? */
@NullMarked
package dev.headroom.estimator.consolidation;

import org.jspecify.annotations.NullMarked;
