/**
 * JMH benchmarks. Each times a whole answer, the snapshot's changes and their revert included, and
 * checks that answer once before timing. {@code benchmarks/run} runs them.
 */
@NullMarked
package dev.headroom.benchmarks;

import org.jspecify.annotations.NullMarked;
