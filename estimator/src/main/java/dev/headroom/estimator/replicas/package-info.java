/** How many more copies of a pod fit? */
@NullMarked
package dev.headroom.estimator.replicas;

import org.jspecify.annotations.NullMarked;
