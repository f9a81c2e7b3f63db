package dev.headroom.estimator.load;

import dev.headroom.estimator.scaleup.ScaleUpRequest;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Which workloads grow, and how much is wanted of the answer.
 *
 * @param depth the search ends once workloads have stopped at so many different factors; 1 gives
 *     the limit itself
 * @param now see {@link ScaleUpRequest#now}
 */
public record ScaleLimitRequest(ScaleScope scope, int depth, @Nullable Instant now) {
  /** Asks for the factor of all workloads. */
  public static final ScaleLimitRequest DEFAULT = new ScaleLimitRequest(ScaleScope.ALL, 1, null);

  /**
   * Checks the count.
   *
   * @throws IllegalArgumentException if it is below 1
   */
  public ScaleLimitRequest {
    if (depth < 1) {
      throw new IllegalArgumentException("depth must be at least 1, but is " + depth);
    }
  }
}
