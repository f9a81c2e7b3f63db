package dev.headroom.core;

/**
 * A number of pods or nodes, or a percentage of some total: Kubernetes' {@code IntOrString}.
 *
 * @param percent whether the amount is a percentage
 */
public record Share(int amount, boolean percent) {
  /** None at all. */
  public static final Share NONE = of(0);

  /**
   * Checks the amount.
   *
   * @throws IllegalArgumentException if it is negative
   */
  public Share {
    if (amount < 0) {
      throw new IllegalArgumentException("must not be negative, but is " + amount);
    }
  }

  /** Returns a fixed number. */
  public static Share of(int count) {
    return new Share(count, false);
  }

  /**
   * Parses a text such as {@code 2} or {@code 25%}.
   *
   * @throws IllegalArgumentException if it is neither
   */
  public static Share parse(String text) {
    if (!text.matches("[0-9]{1,9}%?")) {
      throw new IllegalArgumentException(
          "must be a whole number or a percentage, but is \"" + text + "\"");
    }
    return new Share(Integer.parseInt(text.replace("%", "")), text.endsWith("%"));
  }

  /** Returns the number that this is of a total, rounded up. */
  public int roundedUp(int total) {
    return scaled(total, 99);
  }

  /** Returns the number that this is of a total, rounded down. */
  public int roundedDown(int total) {
    return scaled(total, 0);
  }

  private int scaled(int total, int rounding) {
    return percent
        ? (int) Math.min(Integer.MAX_VALUE, ((long) total * amount + rounding) / 100)
        : amount;
  }

  @Override
  public String toString() {
    return amount + (percent ? "%" : "");
  }
}
