package dev.headroom.core;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One condition of a selector.
 *
 * @param key the label to read
 * @param operator how to compare it
 * @param values what to compare it with
 */
public record Requirement(String key, Operator operator, List<String> values) {
  /** How a label is compared. The numeric comparisons are for nodes only. */
  public enum Operator {
    IN,
    NOT_IN,
    EXISTS,
    DOES_NOT_EXIST,
    GT,
    LT
  }

  /**
   * Checks the values against the operator.
   *
   * @throws IllegalArgumentException if the operator takes another number of values
   */
  public Requirement {
    values = List.copyOf(values);
    if ((operator == Operator.IN || operator == Operator.NOT_IN) && values.isEmpty()) {
      throw new IllegalArgumentException(
          "In and NotIn need at least one value, but " + key + " has none");
    }
    if ((operator == Operator.EXISTS || operator == Operator.DOES_NOT_EXIST) && !values.isEmpty()) {
      throw new IllegalArgumentException(
          "Exists and DoesNotExist take no values, but " + key + " has " + values);
    }
    if ((operator == Operator.GT || operator == Operator.LT) && values.size() != 1) {
      throw new IllegalArgumentException(
          "Gt and Lt take exactly one value, but " + key + " has " + values);
    }
  }

  /** Returns the condition that a label has one of some values. */
  public static Requirement in(String key, String... values) {
    return new Requirement(key, Operator.IN, List.of(values));
  }

  /** Returns the condition that a label is absent or has none of some values. */
  public static Requirement notIn(String key, String... values) {
    return new Requirement(key, Operator.NOT_IN, List.of(values));
  }

  /** Returns the condition that a label is present. */
  public static Requirement exists(String key) {
    return new Requirement(key, Operator.EXISTS, List.of());
  }

  /** Returns the condition that a label is absent. */
  public static Requirement doesNotExist(String key) {
    return new Requirement(key, Operator.DOES_NOT_EXIST, List.of());
  }

  /** Returns whether a label's value, or null for an absent label, meets the condition. */
  public boolean accepts(@Nullable String value) {
    if (value == null) {
      return operator == Operator.NOT_IN || operator == Operator.DOES_NOT_EXIST;
    }
    return switch (operator) {
      case IN -> values.contains(value);
      case NOT_IN -> !values.contains(value);
      case EXISTS -> true;
      case DOES_NOT_EXIST -> false;
      case GT -> compareTo(value) > 0;
      case LT -> compareTo(value) < 0;
    };
  }

  /** What is no integer is neither greater nor less. */
  private int compareTo(String value) {
    try {
      return Long.compare(Long.parseLong(value), Long.parseLong(values.get(0)));
    } catch (NumberFormatException e) {
      return 0;
    }
  }
}
