package dev.headroom.predicates.internal;

/**
 * Divides many numbers by one, with a multiplication in place of each division.
 *
 * <p>Half is added to the dividend, which keeps the true quotient further from a whole number than
 * the two roundings can move it, for any dividend of up to {@value #EXACT_BITS} bits.
 */
record Divisor(long divisor, double reciprocal) {
  private static final int EXACT_BITS = 50;

  /** The divisor must be above 0. */
  static Divisor of(long divisor) {
    return new Divisor(divisor, 1.0 / divisor);
  }

  /** Returns the quotient rounded down, and kept between 0 and the largest int. */
  int quotient(long dividend) {
    if (dividend >>> EXACT_BITS != 0) {
      return (int) Math.min(Integer.MAX_VALUE, Math.max(0, dividend / divisor));
    }
    return (int) ((dividend + 0.5) * reciprocal);
  }
}
