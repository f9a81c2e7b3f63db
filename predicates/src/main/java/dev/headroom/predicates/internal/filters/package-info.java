/** The filter plugins of kube-scheduler's default profile. Not API. */
@NullMarked
package dev.headroom.predicates.internal.filters;

import org.jspecify.annotations.NullMarked;
