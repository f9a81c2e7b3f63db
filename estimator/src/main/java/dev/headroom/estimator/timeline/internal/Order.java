package dev.headroom.estimator.timeline.internal;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * Settles what Kubernetes leaves to chance: which of two equal nodes or pods is taken, and who is
 * quicker. Order 0 always takes the first; each other number is a seed.
 */
final class Order {
  private final @Nullable RandomGenerator random;

  Order(int number) {
    random = number == 0 ? null : new SplittableRandom(number);
  }

  @Nullable RandomGenerator ties() {
    return random;
  }

  /** Returns a number below a bound; 0 in order 0. */
  int choose(int bound) {
    return random == null ? 0 : random.nextInt(bound);
  }

  /** Returns false in order 0. */
  boolean flip() {
    return choose(2) == 1;
  }

  <T> List<T> shuffled(Collection<T> items) {
    List<T> all = new ArrayList<>(items);
    for (int i = 0; random != null && i < all.size(); i++) {
      Collections.swap(all, i, i + choose(all.size() - i));
    }
    return all;
  }
}
