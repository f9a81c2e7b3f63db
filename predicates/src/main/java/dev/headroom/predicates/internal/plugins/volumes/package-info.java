/** Plugins that read a pod's volumes. */
@NullMarked
package dev.headroom.predicates.internal.plugins.volumes;

import org.jspecify.annotations.NullMarked;
