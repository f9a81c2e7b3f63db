package dev.headroom.service.internal;

import java.util.StringJoiner;

/** The model's constants as Kubernetes spells them: {@code NOT_IN} is {@code NotIn}. */
final class WireNames {
  private WireNames() {}

  static String of(Enum<?> constant) {
    StringBuilder text = new StringBuilder();
    boolean wordStart = true;
    for (char each : constant.name().toCharArray()) {
      if (each != '_') {
        text.append(wordStart ? each : Character.toLowerCase(each));
      }
      wordStart = each == '_';
    }
    return text.toString();
  }

  static <T extends Enum<T>> T parse(String field, Class<T> type, String text) {
    StringJoiner known = new StringJoiner(", ");
    for (T constant : type.getEnumConstants()) {
      String name = of(constant);
      if (name.equals(text)) {
        return constant;
      }
      known.add(name);
    }
    throw new IllegalArgumentException(field + " \"" + text + "\" is not one of " + known);
  }
}
