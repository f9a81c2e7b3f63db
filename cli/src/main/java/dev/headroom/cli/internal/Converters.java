package dev.headroom.cli.internal;

import dev.headroom.cli.internal.command.NodeChoice;
import dev.headroom.cli.internal.divide.Strategy;
import dev.headroom.cli.internal.report.Format;
import dev.headroom.cli.internal.report.Words;
import dev.headroom.cli.internal.scaleup.Packing;
import dev.headroom.core.Durations;
import dev.headroom.estimator.load.Load;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import picocli.CommandLine;
import picocli.CommandLine.TypeConversionException;

/** Reads flag values as Kubernetes tools write them. Any flag of these types gets this for free. */
final class Converters {
  private Converters() {}

  static CommandLine register(CommandLine parser) {
    return parser
        .registerConverter(Instant.class, new Converter<>(Converters::instant))
        .registerConverter(Duration.class, new Converter<>(Converters::duration))
        .registerConverter(NodeChoice.class, new Converter<>(NodeChoice::parse))
        .registerConverter(Strategy.class, new Converter<>(text -> choice(Strategy.class, text)))
        .registerConverter(Packing.class, new Converter<>(text -> choice(Packing.class, text)))
        .registerConverter(
            Load.Bound.class, new Converter<>(text -> choice(Load.Bound.class, text)))
        .registerConverter(Format.class, new Converter<>(text -> choice(Format.class, text)));
  }

  /** A lambda of picocli's own interface would keep all its converters out of the class archive. */
  private record Converter<T>(Function<String, T> parse) implements CommandLine.ITypeConverter<T> {
    @Override
    public T convert(String text) {
      return parse.apply(text);
    }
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
    try {
      return Durations.parse(text);
    } catch (IllegalArgumentException e) {
      throw new TypeConversionException(String.valueOf(e.getMessage()));
    }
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
