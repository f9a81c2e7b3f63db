/** Random inputs for the property tests. */
@NullMarked
package dev.headroom.testkit;

import org.jspecify.annotations.NullMarked;
