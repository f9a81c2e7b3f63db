/** The services through which jqwik draws and prints the model. */
@NullMarked
package dev.headroom.testkit.internal;

import org.jspecify.annotations.NullMarked;
