/**
 * The model: what the scheduler reads of a cluster, and nothing else.
 *
 * <p>Every type here is immutable and safe to share between threads; builders are not. Accessors
 * are O(1) unless they say otherwise. The model is state <em>after</em> admission: nothing here
 * applies the API server's defaults.
 */
@NullMarked
package dev.headroom.core;

import org.jspecify.annotations.NullMarked;
