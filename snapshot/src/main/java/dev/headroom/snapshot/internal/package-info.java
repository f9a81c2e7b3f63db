/** The snapshots' storage and indexes, shared with the engine's other modules. Not API. */
@NullMarked
package dev.headroom.snapshot.internal;

import org.jspecify.annotations.NullMarked;
