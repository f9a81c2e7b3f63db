package dev.headroom.estimator.internal;

import dev.headroom.estimator.Limits;
import dev.headroom.estimator.StopReason;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** One question's allowance of time. It also notices interrupts. Thread-safe. */
public final class Budget {
  private final Limits limits;
  private final @Nullable Instant deadline;
  private volatile boolean spent;

  public Budget(Limits limits) {
    this.limits = limits;
    this.deadline =
        limits.maxTime().isPresent() ? limits.clock().instant().plus(limits.maxTime().get()) : null;
  }

  public Limits limits() {
    return limits;
  }

  /** Looks at the clock, and returns whether time is up; throws if the thread was interrupted. */
  public boolean isSpent() {
    if (Thread.currentThread().isInterrupted()) {
      throw new CancellationException("the estimate was interrupted");
    }
    if (deadline != null && !spent && !limits.clock().instant().isBefore(deadline)) {
      spent = true;
    }
    return spent;
  }

  /** Returns whether {@link #isSpent} has said so, which means that some work was cut short. */
  public boolean ranOut() {
    return spent;
  }

  /** Returns the time limit, if it has cut some work short. */
  public Optional<StopReason> stoppedBy() {
    return spent ? Optional.of(StopReason.TIME_LIMIT) : Optional.empty();
  }
}
