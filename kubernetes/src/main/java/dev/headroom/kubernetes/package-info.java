/**
 * Reads manifests, dumps and live clusters into the model. Start at {@link
 * dev.headroom.kubernetes.KubernetesReader}.
 */
@NullMarked
package dev.headroom.kubernetes;

import org.jspecify.annotations.NullMarked;
