package dev.headroom.estimator.internal;

import dev.headroom.predicates.internal.Rule;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Candidates whose refusal may be taken back, each waiting on the rule that refused it. */
final class Parking {
  private static final class Lot {
    final @Nullable Rule rule;
    final BitSet positions = new BitSet();
    int epoch;

    Lot(@Nullable Rule rule) {
      this.rule = rule;
      this.epoch = rule == null ? 0 : rule.epoch();
    }
  }

  private final List<Lot> lots = new ArrayList<>(2);
  private final BitSet released = new BitSet();

  /** Parks a position; without a rule, it waits only for the next change. */
  void park(int position, @Nullable Rule rule) {
    for (Lot lot : lots) {
      if (lot.rule == rule) {
        lot.positions.set(position);
        return;
      }
    }
    lots.add(new Lot(rule));
    park(position, rule);
  }

  void releaseRelented() {
    for (Lot lot : lots) {
      if (lot.rule == null || lot.rule.epoch() != lot.epoch) {
        lot.epoch = lot.rule == null ? 0 : lot.rule.epoch();
        released.or(lot.positions);
        lot.positions.clear();
      }
    }
  }

  /** For when the rules themselves are replaced. */
  void releaseAll() {
    for (Lot lot : lots) {
      released.or(lot.positions);
    }
    lots.clear();
  }

  void release(int position) {
    released.set(position);
  }

  /** Removes and returns the first released position, or -1. */
  int takeReleased() {
    int position = released.nextSetBit(0);
    if (position >= 0) {
      released.clear(position);
    }
    return position;
  }
}
