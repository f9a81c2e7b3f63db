/** Where a plugin's state joins the snapshot's. */
@NullMarked
package dev.headroom.snapshot.internal.plugin;

import org.jspecify.annotations.NullMarked;
