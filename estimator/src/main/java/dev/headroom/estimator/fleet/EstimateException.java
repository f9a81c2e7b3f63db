package dev.headroom.estimator.fleet;

import org.jspecify.annotations.Nullable;

/** An estimator could not answer: it was unreachable, not ready, or out of time. */
public final class EstimateException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** Makes an exception whose message says what went wrong. */
  public EstimateException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
