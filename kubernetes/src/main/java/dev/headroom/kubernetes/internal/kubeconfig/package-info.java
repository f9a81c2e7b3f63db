/** Finds a cluster and its credentials as kubectl does. */
@NullMarked
package dev.headroom.kubernetes.internal.kubeconfig;

import org.jspecify.annotations.NullMarked;
