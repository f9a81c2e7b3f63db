/** How nodes and their pods are stored. */
@NullMarked
package dev.headroom.snapshot.internal.nodes;

import org.jspecify.annotations.NullMarked;
