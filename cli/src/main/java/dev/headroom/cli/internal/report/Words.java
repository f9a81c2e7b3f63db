package dev.headroom.cli.internal.report;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Locale;

/** Numbers and lists in English, the same in every locale. */
public final class Words {
  private static final int MAX_LISTED = 3;

  private Words() {}

  /** Returns a number with its thousands set apart. */
  public static String number(long value) {
    StringBuilder digits = new StringBuilder(Long.toString(value));
    for (int at = digits.length() - 3; at > (value < 0 ? 1 : 0); at -= 3) {
      digits.insert(at, ',');
    }
    return digits.toString();
  }

  /** Returns {@code 1 node} or {@code 2 nodes}. */
  public static String count(long count, String noun) {
    return number(count) + " " + noun + (count == 1 ? "" : "s");
  }

  /** Returns a count with a verb that agrees: {@code 1 pod fits} or {@code 2 pods fit}. */
  public static String count(long count, String noun, String singularVerb, String pluralVerb) {
    return count(count, noun) + " " + (count == 1 ? singularVerb : pluralVerb);
  }

  /** Returns a number to at most some decimal places, with no exponent. */
  public static String decimal(double value, int places) {
    return BigDecimal.valueOf(value)
        .setScale(places, RoundingMode.HALF_UP)
        .stripTrailingZeros()
        .toPlainString();
  }

  /** Returns a price, with as many decimal places as it needs from two to four. */
  public static String money(double value) {
    BigDecimal amount = new BigDecimal(decimal(value, 4));
    return amount.setScale(Math.max(2, amount.scale()), RoundingMode.UNNECESSARY).toPlainString();
  }

  /** Returns a percentage, which is 100 only if nothing is left. */
  public static long percent(double part, double whole) {
    long rounded = Math.round(100 * part / whole);
    return part < whole ? Math.min(99, rounded) : rounded;
  }

  /** Returns the first few names, and how many more there are. */
  public static String some(List<String> names) {
    return names.size() <= MAX_LISTED
        ? String.join(", ", names)
        : String.join(", ", names.subList(0, MAX_LISTED))
            + " and "
            + number(names.size() - MAX_LISTED)
            + " more";
  }

  /** Returns a constant as flags and fields spell it: {@code FIRST_FIT} is {@code first-fit}. */
  public static String of(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** Shortens text in the middle, since generated names differ at the end. */
  public static String clip(String text, int maxLength) {
    if (text.codePointCount(0, text.length()) <= maxLength) {
      return text;
    }
    int kept = (maxLength - 3) / 2;
    return text.substring(0, text.offsetByCodePoints(0, kept))
        + "..."
        + text.substring(text.offsetByCodePoints(text.length(), -kept));
  }
}
