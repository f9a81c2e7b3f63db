/**
 * The capacity questions. Start at {@link dev.headroom.estimator.Headroom}.
 *
 * <p>Estimators and results are immutable and thread-safe. A question works inside a fork of the
 * snapshot that it is given, so it needs that snapshot to itself, and leaves it as it was, even
 * when it fails. An interrupt ends it with a {@link java.util.concurrent.CancellationException}. A
 * {@link dev.headroom.snapshot.BasicClusterSnapshot} is first copied, in O(pods).
 */
@NullMarked
package dev.headroom.estimator;

import org.jspecify.annotations.NullMarked;
