package dev.headroom.predicates.internal.contract;

/** Arithmetic on amounts that are not negative. It stops at the largest long, and never wraps. */
public final class Amounts {
  private Amounts() {}

  public static long sum(long one, long other) {
    return one + other < 0 ? Long.MAX_VALUE : one + other;
  }

  public static long product(long amount, long times) {
    long product = amount * times;
    return product < 0 || Math.multiplyHigh(amount, times) != 0 ? Long.MAX_VALUE : product;
  }

  /** Returns a part as a percentage of a positive whole, rounded down. */
  public static long percent(long part, long whole) {
    return part <= Long.MAX_VALUE / 100 ? part * 100 / whole : (long) ((double) part / whole * 100);
  }
}
