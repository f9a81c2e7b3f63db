package dev.headroom.estimator.consolidation.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CronScheduleTest {
  /** 5 January 2026 is a Monday. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          0 9 * * mon-fri  | PT8H  | 2026-01-05T09:00:00Z | true
          0 9 * * mon-fri  | PT8H  | 2026-01-05T16:59:59Z | true
          0 9 * * mon-fri  | PT8H  | 2026-01-05T17:00:00Z | false
          0 9 * * MON-FRI  | PT8H  | 2026-01-05T08:59:00Z | false
          0 9 * * 1-5      | PT8H  | 2026-01-04T10:00:00Z | false
          0 22 * * 5       | PT60H | 2026-01-05T09:00:00Z | true
          @daily           | PT10M | 2026-01-05T00:09:00Z | true
          @daily           | PT10M | 2026-01-05T00:10:00Z | false
          */20 * * * *     | PT1M  | 2026-01-05T03:40:30Z | true
          5/20 * * * *     | PT1M  | 2026-01-05T03:45:00Z | true
          5,7 * * * *      | PT1M  | 2026-01-05T03:06:00Z | false
          0 0 1 * mon      | PT1H  | 2026-01-05T00:30:00Z | true
          0 0 1 * ?        | PT1H  | 2026-01-05T00:30:00Z | false
          0 0 * feb *      | PT1H  | 2026-01-05T00:30:00Z | false
          0 0 30 2 *       | P9999D | 2026-01-05T00:30:00Z | false
          """)
  void isActiveForATimeAfterItFires(String schedule, Duration time, Instant now, boolean active) {
    assertThat(new CronSchedule(schedule).firedWithin(time, now)).isEqualTo(active);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "* * * *",
        "60 * * * *",
        "* * 0 * *",
        "*/0 * * * *",
        "* * * * someday",
        "5-1 * * * *"
      })
  void refusesWhatIsNoSchedule(String text) {
    assertThatThrownBy(() -> new CronSchedule(text)).isInstanceOf(IllegalArgumentException.class);
  }
}
