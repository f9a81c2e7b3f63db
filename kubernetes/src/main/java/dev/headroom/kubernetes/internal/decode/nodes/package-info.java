/** Decodes nodes, their load, and summaries of them. */
@NullMarked
package dev.headroom.kubernetes.internal.decode.nodes;

import org.jspecify.annotations.NullMarked;
