package dev.headroom.core;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A Kubernetes quantity such as {@code 500m}, {@code 1.5Gi} or {@code 129e6}. As in the API server,
 * it is rounded away from zero to a thousandth.
 */
public final class Quantity {
  private static final Pattern GRAMMAR =
      Pattern.compile(
          "([+-]?(?:\\d+\\.?\\d*|\\.\\d+))(?:([KMGTPE])i|([numkMGTPE])|[eE]([+-]?\\d+))?");
  private static final int MAX_LENGTH = 256;
  private static final int MAX_EXPONENT = 1000;
  private static final String DECIMAL_SUFFIXES = "num kMGTPE";
  private static final String BINARY_SUFFIXES = " KMGTPE";

  private final long value;
  private final int roundedUpMillis;

  private Quantity(long value, int roundedUpMillis) {
    this.value = value;
    this.roundedUpMillis = roundedUpMillis;
  }

  /**
   * Parses a quantity.
   *
   * @throws IllegalArgumentException if the text is no quantity, or exceeds a {@code long}
   */
  public static Quantity parse(String text) {
    if (text.length() > MAX_LENGTH) {
      throw new IllegalArgumentException("a quantity has at most " + MAX_LENGTH + " characters");
    }
    Matcher parts = GRAMMAR.matcher(text);
    if (!parts.matches()) {
      throw new IllegalArgumentException(
          "\""
              + text
              + "\" is not a quantity; write a number with an optional suffix, such as 500m, 2, 1G or 1Gi");
    }
    BigDecimal exact =
        new BigDecimal(parts.group(1)).multiply(multiplier(parts)).setScale(3, RoundingMode.UP);
    BigDecimal whole = exact.setScale(0, RoundingMode.UP);
    if (whole.abs().toBigInteger().bitLength() >= Long.SIZE) {
      throw new IllegalArgumentException(
          "\"" + text + "\" is too large; the most is " + Long.MAX_VALUE);
    }
    return new Quantity(whole.longValue(), whole.subtract(exact).movePointRight(3).intValue());
  }

  private static BigDecimal multiplier(Matcher parts) {
    if (parts.group(2) != null) {
      return BigDecimal.valueOf(1L << (10 * BINARY_SUFFIXES.indexOf(parts.group(2))));
    }
    if (parts.group(3) != null) {
      return BigDecimal.ONE.scaleByPowerOfTen(3 * (DECIMAL_SUFFIXES.indexOf(parts.group(3)) - 3));
    }
    if (parts.group(4) == null) {
      return BigDecimal.ONE;
    }
    // Past this bound the outcome is the same, overflow or one thousandth, but far dearer to reach.
    BigInteger bound = BigInteger.valueOf(MAX_EXPONENT);
    return BigDecimal.ONE.scaleByPowerOfTen(
        new BigInteger(parts.group(4)).min(bound).max(bound.negate()).intValue());
  }

  /** Returns the amount in whole units, rounded away from zero. */
  public long value() {
    return value;
  }

  /**
   * Returns the amount in thousandths.
   *
   * @throws IllegalArgumentException if that exceeds a {@code long}
   */
  public long milliValue() {
    try {
      return millis().longValueExact();
    } catch (ArithmeticException e) {
      throw new IllegalArgumentException(
          this + " is too large to count in thousandths; the most is " + Long.MAX_VALUE / 1000, e);
    }
  }

  /** Returns the exact amount, with three decimal places. */
  public BigDecimal decimal() {
    return new BigDecimal(millis(), 3);
  }

  int roundedUpMillis() {
    return roundedUpMillis;
  }

  private BigInteger millis() {
    return BigInteger.valueOf(value)
        .multiply(BigInteger.valueOf(1000))
        .subtract(BigInteger.valueOf(roundedUpMillis));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Quantity that
        && value == that.value
        && roundedUpMillis == that.roundedUpMillis;
  }

  @Override
  public int hashCode() {
    return 31 * Long.hashCode(value) + roundedUpMillis;
  }

  @Override
  public String toString() {
    return roundedUpMillis == 0 ? Long.toString(value) : millis() + "m";
  }
}
