package dev.headroom.kubernetes.internal.syntax;

import dev.headroom.core.Labels;
import dev.headroom.core.Quantity;
import dev.headroom.core.Resources;
import dev.headroom.kubernetes.InvalidInputException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Converts scalars as Kubernetes does, which reads unquoted ones by the rules of YAML 1.1. */
final class Scalars {
  private static final int MAX_NUMBER_LENGTH = 64;
  private static final String USUAL_TIME = "0000-00-00T00:00:00Z";

  private Scalars() {}

  static boolean bool(Value value) {
    return switch (value.text().toLowerCase(Locale.ROOT)) {
      case "true", "yes", "y", "on" -> true;
      case "false", "no", "n", "off" -> false;
      default -> throw value.mismatch("true or false");
    };
  }

  static long whole(Value value, long min, long max) {
    BigDecimal number = number(value).stripTrailingZeros();
    if (number.scale() > 0
        || number.compareTo(BigDecimal.valueOf(min)) < 0
        || number.compareTo(BigDecimal.valueOf(max)) > 0) {
      throw value.mismatch("a whole number from " + min + " to " + max);
    }
    return number.longValue();
  }

  static BigDecimal number(Value value) {
    String text = inDecimal(value);
    try {
      BigDecimal number = text.length() <= MAX_NUMBER_LENGTH ? new BigDecimal(text) : null;
      if (number == null || Math.abs((long) number.scale()) > 1_000) {
        throw value.mismatch("a number of ordinary size");
      }
      return number;
    } catch (NumberFormatException e) {
      throw value.mismatch("a number");
    }
  }

  /**
   * Rewrites the unquoted forms {@code 1_000}, {@code 0x10}, {@code 0b10} and octal {@code 010}.
   */
  static String inDecimal(Value value) {
    String text = value.text().strip();
    boolean unusual = text.indexOf('_') > 0 || (text.length() > 1 && text.charAt(0) == '0');
    if (value.type != Token.PLAIN || !unusual || text.length() > MAX_NUMBER_LENGTH) {
      return text;
    }
    String digits = text.replace("_", "");
    if (digits.matches("0x\\p{XDigit}+|0b[01]+")) {
      return new BigInteger(digits.substring(2), digits.charAt(1) == 'x' ? 16 : 2).toString();
    }
    if (digits.matches("0o?[0-7]+")) {
      return new BigInteger(digits.replace("o", ""), 8).toString();
    }
    return digits.matches("[-+]?[\\d.]+") ? digits : text;
  }

  static Quantity quantity(Value value) {
    Quantity quantity = value.check(() -> Quantity.parse(inDecimal(value)));
    if (quantity.value() < 0) {
      throw value.error("must not be negative, but is " + value.text);
    }
    return quantity;
  }

  static Resources resources(Value mapping) {
    Resources all = Resources.NONE;
    for (Value field : amounts(mapping)) {
      Resources before = all;
      all = field.check(() -> before.with(field.key, quantity(field)));
    }
    return all;
  }

  static Resources bounds(Value mapping, List<String> inThousandths) {
    Resources all = Resources.NONE;
    for (Value field : amounts(mapping)) {
      boolean thousandths = field.key.equals(Resources.CPU) || inThousandths.contains(field.key);
      all = all.with(field.key, bound(field, thousandths));
    }
    return all;
  }

  private static long bound(Value value, boolean thousandths) {
    Quantity quantity;
    try {
      quantity = quantity(value);
    } catch (InvalidInputException e) {
      // A well-formed quantity without a minus sign can be refused for its size alone.
      if (value.text.length() <= MAX_NUMBER_LENGTH
          && value.text.matches("\\d+(\\.\\d*)?([KMGTPE]i|[kMGTPE]|[eE]\\+?\\d+)?")) {
        return Long.MAX_VALUE;
      }
      throw e;
    }
    if (!thousandths) {
      return quantity.value();
    }
    return quantity.value() > Long.MAX_VALUE / 1000 ? Long.MAX_VALUE : quantity.milliValue();
  }

  private static List<Value> amounts(Value mapping) {
    if (mapping.size() > InputLimits.RESOURCES) {
      throw mapping.error(InputLimits.passed(InputLimits.RESOURCES, "resource names"));
    }
    List<Value> fields = mapping.fields();
    fields.removeIf(field -> !field.isPresent());
    return fields;
  }

  static Labels labels(Value mapping) {
    Map<String, String> labels = new HashMap<>();
    for (Value field : mapping.fields()) {
      labels.put(mapping.intern(field.key), field.sharedText());
    }
    return Labels.copyOf(labels);
  }

  static Instant instant(Value value) {
    String text = value.text;
    try {
      if (!isUsualTime(text)) {
        return OffsetDateTime.parse(text.strip().replace(' ', 'T')).toInstant();
      }
      // A dump holds several times for each pod, and the general parser is slow.
      return LocalDateTime.of(
              Integer.parseInt(text, 0, 4, 10),
              Integer.parseInt(text, 5, 7, 10),
              Integer.parseInt(text, 8, 10, 10),
              Integer.parseInt(text, 11, 13, 10),
              Integer.parseInt(text, 14, 16, 10),
              Integer.parseInt(text, 17, 19, 10))
          .toInstant(ZoneOffset.UTC);
    } catch (DateTimeException e) {
      throw value.mismatch("a time such as 2025-01-31T12:00:00Z");
    }
  }

  private static boolean isUsualTime(String text) {
    boolean usual = text.length() == USUAL_TIME.length();
    for (int i = 0; usual && i < text.length(); i++) {
      char found = text.charAt(i);
      usual = USUAL_TIME.charAt(i) == (found >= '0' && found <= '9' ? '0' : found);
    }
    return usual;
  }
}
