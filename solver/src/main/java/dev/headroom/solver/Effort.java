package dev.headroom.solver;

import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** A budget of steps, each about one test of an item against a bin. */
final class Effort {
  private final @Nullable Effort whole;
  private final BooleanSupplier outOfTime;
  private long left;

  Effort(long steps, BooleanSupplier outOfTime) {
    this(null, steps, outOfTime);
  }

  private Effort(@Nullable Effort whole, long steps, BooleanSupplier outOfTime) {
    this.whole = whole;
    this.left = steps;
    this.outOfTime = outOfTime;
  }

  /** Returns a budget for a share of what is left, whose spending counts here too. */
  Effort share(double fraction) {
    return new Effort(this, (long) (left * fraction), outOfTime);
  }

  /** Returns a budget for what is left, but no less than some steps: for work that must finish. */
  Effort orAtLeast(long steps) {
    return new Effort(this, Math.max(left, steps), outOfTime);
  }

  void spend(long steps) {
    left -= steps;
    if (whole != null) {
      whole.spend(steps);
    }
  }

  boolean isSpent() {
    return left <= 0 || outOfTime.getAsBoolean();
  }
}
