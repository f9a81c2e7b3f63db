package dev.headroom.cli.internal.report;

import java.math.BigDecimal;
import java.math.RoundingMode;

/**
 * Prices in words. Nothing is converted: the currency only says what the given prices are in.
 *
 * @param currency a sign such as {@code $}, a code such as {@code CHF}, or empty
 * @param monthly whether amounts are by the month, as on a bill, or by the hour, as in a catalogue
 */
public record Money(String currency, boolean monthly) {

  private static final int HOURS_A_MONTH = 730;

  /** Below this, a month's amount keeps its cents. */
  private static final int WHOLE_FROM = 100;

  /** Returns {@code an hour} or {@code a month}. */
  public String period() {
    return monthly ? "a month" : "an hour";
  }

  /** Returns what an hourly price comes to in the {@link #period}. */
  public String amount(double perHour) {
    return monthly ? month(perHour, RoundingMode.HALF_UP) : signed(Words.money(perHour));
  }

  /** Returns an amount with its period. */
  public String per(double perHour) {
    return amount(perHour) + " " + period();
  }

  /** Like {@link #per}, but an hourly amount is followed by that of a month. */
  public String rate(double perHour) {
    return monthly
        ? per(perHour)
        : per(perHour) + " (" + month(perHour, RoundingMode.HALF_UP) + " a month)";
  }

  /** Like {@link #rate}, but rounded down, so that a lower bound stays one. */
  public String bound(double perHour) {
    return monthly
        ? month(perHour, RoundingMode.DOWN) + " " + period()
        : rate(Math.floor(perHour * 1e3) / 1e3);
  }

  private String month(double perHour, RoundingMode rounding) {
    BigDecimal amount = new BigDecimal(Words.decimal(HOURS_A_MONTH * perHour, 6));
    return signed(
        amount.abs().doubleValue() < WHOLE_FROM
            ? amount.setScale(2, rounding).toPlainString()
            : Words.number(amount.setScale(0, rounding).longValue()));
  }

  private String signed(String number) {
    boolean code =
        !currency.isEmpty() && Character.isLetter(currency.codePointBefore(currency.length()));
    String sign = code ? currency + " " : currency;
    return number.startsWith("-") ? "-" + sign + number.substring(1) : sign + number;
  }
}
