package dev.headroom.predicates;

import java.util.Map;
import java.util.TreeMap;

/** Checks of plugin arguments. */
final class Ranges {
  private Ranges() {}

  static int require(String what, int value, int min, int max) {
    if (value < min || value > max) {
      String range = max == Integer.MAX_VALUE ? "at least " + min : "from " + min + " to " + max;
      throw new IllegalArgumentException(what + " must be " + range + ", but is " + value);
    }
    return value;
  }

  /** Returns an immutable copy of a map whose values are all in range. */
  static Map<String, Integer> requireEach(
      String what, Map<String, Integer> values, int min, int max) {
    new TreeMap<>(values).forEach((name, value) -> require(what + ": " + name, value, min, max));
    return Map.copyOf(values);
  }
}
