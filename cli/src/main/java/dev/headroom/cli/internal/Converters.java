package dev.headroom.cli.internal;

import dev.headroom.cli.internal.report.Format;
import dev.headroom.cli.internal.report.Words;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine;
import picocli.CommandLine.TypeConversionException;

/** Reads flag values as Kubernetes tools write them. Any flag of these types gets this for free. */
final class Converters {
  private Converters() {}

  static CommandLine register(CommandLine parser) {
    return parser
        .registerConverter(Instant.class, Converters::instant)
        .registerConverter(Duration.class, Converters::duration)
        .registerConverter(Format.class, text -> choice(Format.class, text));
  }

  private static Instant instant(String text) {
    try {
      return OffsetDateTime.parse(text).toInstant();
    } catch (DateTimeParseException e) {
      throw new TypeConversionException(
          "'" + text + "' is not an RFC 3339 time, such as 2025-01-31T12:00:00Z");
    }
  }

  private static Duration duration(String text) {
    Matcher part = Pattern.compile("\\G(\\d{1,9}(?:\\.\\d{1,9})?)(ms|s|m|h)").matcher(text);
    double millis = 0;
    int end = 0;
    while (part.find()) {
      int unit = Map.of("ms", 1, "s", 1000, "m", 60_000).getOrDefault(part.group(2), 3_600_000);
      millis += Double.parseDouble(part.group(1)) * unit;
      end = part.end();
    }
    if ((end == 0 || end < text.length()) && !text.equals("0")) {
      throw new TypeConversionException(
          "'" + text + "' is not a duration, such as 500ms, 30s or 1m30s");
    }
    return Duration.ofMillis(Math.round(millis));
  }

  private static <E extends Enum<E>> E choice(Class<E> type, String text) {
    List<String> names = new ArrayList<>();
    for (E constant : type.getEnumConstants()) {
      if (Words.of(constant).equals(text)) {
        return constant;
      }
      names.add(Words.of(constant));
    }
    throw new TypeConversionException("'" + text + "' is not one of " + String.join(", ", names));
  }
}
