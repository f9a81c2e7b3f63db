/** What do the nearest nodes lack for a pod, and which smallest change gives it a place? */
@NullMarked
package dev.headroom.estimator.fixes;

import org.jspecify.annotations.NullMarked;
