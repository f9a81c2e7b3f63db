/** The built-in score plugins, with kube-scheduler 1.34's arithmetic. */
@NullMarked
package dev.headroom.predicates.internal.scores;

import org.jspecify.annotations.NullMarked;
