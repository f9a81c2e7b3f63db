/** The model as Kubernetes objects, for a cluster that is only planned. */
@NullMarked
package dev.headroom.kubernetes.internal.encode;

import org.jspecify.annotations.NullMarked;
