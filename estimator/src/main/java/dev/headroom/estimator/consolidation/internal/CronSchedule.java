package dev.headroom.estimator.consolidation.internal;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToIntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A five-field cron schedule in UTC, as Karpenter's budgets have it. Immutable. */
final class CronSchedule {
  private static final Map<String, String> MACROS =
      Map.of(
          "@yearly", "0 0 1 1 *",
          "@annually", "0 0 1 1 *",
          "@monthly", "0 0 1 * *",
          "@weekly", "0 0 * * 0",
          "@daily", "0 0 * * *",
          "@midnight", "0 0 * * *",
          "@hourly", "0 * * * *");
  private static final List<String> MONTHS =
      List.of("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec");
  private static final List<String> WEEKDAYS =
      List.of("sun", "mon", "tue", "wed", "thu", "fri", "sat");
  private static final Pattern RANGE =
      Pattern.compile("(?:[*?]|(\\w{1,9})(?:-(\\w{1,9}))?)(?:/([1-9]\\d{0,8}))?");

  /** Every schedule that fires at all does so within this time, even on 29 February. */
  private static final Duration LONGEST_GAP = Duration.ofDays(8 * 366);

  private final BitSet minutes;
  private final BitSet hours;
  private final BitSet days;
  private final BitSet months;
  private final BitSet weekdays;

  /** Where both kinds of day are restricted, either is enough. */
  private final boolean eitherDay;

  /** Throws {@link IllegalArgumentException} if the text is no schedule. */
  CronSchedule(String text) {
    String plain = text.strip().toLowerCase(Locale.ROOT);
    String[] fields = MACROS.getOrDefault(plain, plain).split("\\s+", -1);
    if (fields.length != 5) {
      throw new IllegalArgumentException("a schedule has five fields");
    }
    minutes = parse(fields[0], 0, 59, List.of());
    hours = parse(fields[1], 0, 23, List.of());
    days = parse(fields[2], 1, 31, List.of());
    months = parse(fields[3], 1, 12, MONTHS);
    weekdays = parse(fields[4], 0, 6, WEEKDAYS);
    eitherDay = Stream.of(fields[2], fields[4]).noneMatch(field -> field.matches("[*?](/1)?"));
  }

  private static BitSet parse(String field, int least, int most, List<String> names) {
    ToIntFunction<String> value =
        word -> names.contains(word) ? least + names.indexOf(word) : Integer.parseInt(word);
    BitSet values = new BitSet();
    for (String part : field.split(",", -1)) {
      Matcher range = RANGE.matcher(part);
      if (!range.matches()) {
        throw new IllegalArgumentException(part + " is no range");
      }
      boolean open = range.group(1) == null || range.group(3) != null;
      int first = range.group(1) == null ? least : value.applyAsInt(range.group(1));
      int last = range.group(2) != null ? value.applyAsInt(range.group(2)) : open ? most : first;
      if (first < least || last > most || first > last) {
        throw new IllegalArgumentException(part + " is not from " + least + " to " + most);
      }
      int step = range.group(3) == null ? 1 : Integer.parseInt(range.group(3));
      for (int each = first; each <= last; each += step) {
        values.set(each);
      }
    }
    return values;
  }

  /** Returns whether it has fired less than some time ago. */
  boolean firedWithin(Duration time, Instant now) {
    Instant since = now.minus(time.compareTo(LONGEST_GAP) < 0 ? time : LONGEST_GAP);
    OffsetDateTime minute = now.truncatedTo(ChronoUnit.MINUTES).atOffset(ZoneOffset.UTC);
    while (minute.toInstant().isAfter(since)) {
      if (!firesOn(minute.toLocalDate())) {
        minute = minute.truncatedTo(ChronoUnit.DAYS);
      } else if (hours.get(minute.getHour()) && minutes.get(minute.getMinute())) {
        return true;
      }
      minute = minute.minusMinutes(1);
    }
    return false;
  }

  private boolean firesOn(LocalDate date) {
    boolean day = days.get(date.getDayOfMonth());
    boolean weekday = weekdays.get(date.getDayOfWeek().getValue() % 7);
    return months.get(date.getMonthValue()) && (eitherDay ? day || weekday : day && weekday);
  }
}
