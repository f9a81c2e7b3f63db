/** Property tests with jqwik: random clusters, replays of plans, and a contract for plugins. */
@NullMarked
package dev.headroom.testkit;

import org.jspecify.annotations.NullMarked;
