/** The one scheduler, which places the pods of every question. */
@NullMarked
package dev.headroom.estimator.internal.scheduling;

import org.jspecify.annotations.NullMarked;
