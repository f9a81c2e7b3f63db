package dev.headroom.predicates.internal.plugins.resources;

import java.math.BigInteger;

/**
 * Divides many numbers by one, with a multiplication and a shift in place of each division
 * (Granlund and Montgomery, 1994).
 *
 * @param reciprocal 2 to the power of {@code 62 + shift}, over the divisor, rounded up
 */
record Divisor(long divisor, long reciprocal, int shift) {
  private static final int FRACTION_BITS = 62;

  /** The divisor must be above 0. */
  static Divisor of(long divisor) {
    int shift = Long.SIZE - Long.numberOfLeadingZeros(divisor - 1);
    BigInteger one = BigInteger.ONE.shiftLeft(FRACTION_BITS + shift);
    return new Divisor(divisor, one.divide(BigInteger.valueOf(divisor)).longValue() + 1, shift);
  }

  /** Returns the quotient rounded down, or 0 for a negative dividend. */
  long quotient(long dividend) {
    if (dividend >>> (FRACTION_BITS - 1) != 0) {
      return Math.max(0, dividend / divisor);
    }
    return Math.multiplyHigh(dividend << (Long.SIZE - FRACTION_BITS), reciprocal) >> shift;
  }
}
