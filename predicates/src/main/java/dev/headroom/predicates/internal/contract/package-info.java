/** What every plugin is written to. A built-in one uses nothing else of the framework. */
@NullMarked
package dev.headroom.predicates.internal.contract;

import org.jspecify.annotations.NullMarked;
