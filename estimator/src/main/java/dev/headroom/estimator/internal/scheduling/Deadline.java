package dev.headroom.estimator.internal.scheduling;

import dev.headroom.estimator.Limits;
import dev.headroom.estimator.StopReason;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** When a question must end, with all its parts. It also notices interrupts. Thread-safe. */
public final class Deadline {
  private final Limits limits;
  private final @Nullable Instant deadline;
  private volatile boolean spent;

  public Deadline(Limits limits) {
    this.limits = limits;
    Instant fixed = limits.deadline().orElse(null);
    Instant own = limits.maxTime().map(time -> limits.clock().instant().plus(time)).orElse(null);
    this.deadline = own == null || (fixed != null && fixed.isBefore(own)) ? fixed : own;
  }

  public @Nullable Instant end() {
    return deadline;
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
