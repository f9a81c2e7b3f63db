/** Decodes what admits pods and what limits their eviction. */
@NullMarked
package dev.headroom.kubernetes.internal.decode.policy;

import org.jspecify.annotations.NullMarked;
