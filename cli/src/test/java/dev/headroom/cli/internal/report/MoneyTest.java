package dev.headroom.cli.internal.report;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MoneyTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ''  | false | 2.024 | 2.024 an hour (1,478 a month)
          $   | false | 0.1   | $0.10 an hour ($73.00 a month)
          $   | true  | 2.024 | $1,478 a month
          CHF | true  | 0.01  | CHF 7.30 a month
          €   | true  | -1    | -€730 a month
          """)
  void aRateHasItsCurrencyAndPeriod(
      String currency, boolean monthly, double perHour, String words) {
    assertThat(new Money(currency, monthly).rate(perHour)).isEqualTo(words);
  }

  @Test
  void aBoundIsNeverRoundedUp() {
    assertThat(new Money("", false).bound(1.4249)).isEqualTo("1.424 an hour (1,040 a month)");
    assertThat(new Money("", true).bound(1.424)).isEqualTo("1,039 a month");
  }
}
