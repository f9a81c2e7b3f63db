package dev.headroom.core;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A pod's leave to run on nodes with certain taints.
 *
 * @param key the taint's key, or empty for every key
 * @param value the taint's value, or null for every value (the {@code Exists} operator)
 * @param effect the taint's effect, or null for every effect
 * @param comparison how the taint's value must compare with this one
 */
public record Toleration(
    String key, @Nullable String value, Taint.@Nullable Effect effect, Comparison comparison) {
  /**
   * The operators that take a value. {@code Gt} and {@code Lt} always compare here: the reader
   * leaves them out where the gate {@code TaintTolerationComparisonOperators} is off.
   */
  public enum Comparison {
    EQUAL,
    GT,
    LT
  }

  private static final Pattern INTEGER = Pattern.compile("0|-?[1-9][0-9]{0,18}");

  /** Makes one with the operator {@code Equal}, or {@code Exists} if the value is null. */
  public Toleration(String key, @Nullable String value, Taint.@Nullable Effect effect) {
    this(key, value, effect, Comparison.EQUAL);
  }

  /** Returns a toleration of every taint with a key; of every taint, if the key is empty. */
  public static Toleration exists(String key) {
    return new Toleration(key, null, null);
  }

  /** Returns a toleration of a key and value, with any effect. */
  public static Toleration equal(String key, String value) {
    return new Toleration(key, value, null);
  }

  /** Returns whether this covers the taint. */
  public boolean tolerates(Taint taint) {
    return (effect == null || effect == taint.effect())
        && (key.isEmpty() || key.equals(taint.key()))
        && (value == null || accepts(taint.value(), value));
  }

  private boolean accepts(String theirs, String own) {
    return switch (comparison) {
      case EQUAL -> own.equals(theirs);
      case GT -> isAbove(theirs, own);
      case LT -> isAbove(own, theirs);
    };
  }

  private static boolean isAbove(String one, String other) {
    try {
      return INTEGER.matcher(one).matches()
          && INTEGER.matcher(other).matches()
          && Long.parseLong(one) > Long.parseLong(other);
    } catch (NumberFormatException past64Bits) {
      return false;
    }
  }
}
