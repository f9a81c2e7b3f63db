/** The fast snapshot's current state, and the journal that undoes it. */
@NullMarked
package dev.headroom.snapshot.internal.state;

import org.jspecify.annotations.NullMarked;
