package dev.headroom.predicates.internal.load;

import dev.headroom.core.Quantity;
import dev.headroom.core.Resources;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The JSON in Koordinator's annotations. The engine takes no JSON library, and these are small.
 * Whatever is malformed or of the wrong type throws {@link IllegalArgumentException}.
 *
 * @param value a map, a list, a string, a {@link BigDecimal}, a boolean or null
 */
record Json(@Nullable Object value) {
  private static final Json ABSENT = new Json(null);

  /** Decodes an annotation, or returns a fallback if it is absent or unusable. */
  static <T> T read(@Nullable String text, Function<Json, T> decoder, T fallback) {
    try {
      return text == null ? fallback : decoder.apply(new Parser(text).document());
    } catch (IllegalArgumentException | ArithmeticException e) {
      return fallback;
    }
  }

  Json get(String key) {
    return fields().getOrDefault(key, ABSENT);
  }

  String text() {
    return value == null ? "" : as(String.class);
  }

  Map<String, Integer> integers() {
    Map<String, Integer> integers = new HashMap<>();
    fields()
        .forEach(
            (key, field) ->
                integers.put(
                    key, field.value == null ? 0 : field.as(BigDecimal.class).intValueExact()));
    return integers;
  }

  Resources resources() {
    Resources resources = Resources.NONE;
    for (Map.Entry<String, Json> field : fields().entrySet()) {
      Quantity quantity = Quantity.parse(String.valueOf(field.getValue().value));
      resources = resources.with(field.getKey(), quantity);
    }
    return resources;
  }

  @SuppressWarnings("unchecked") // The parser makes no other maps.
  private Map<String, Json> fields() {
    return value == null ? Map.of() : as(Map.class);
  }

  private <T> T as(Class<T> type) {
    if (!type.isInstance(value)) {
      throw new IllegalArgumentException("expected a " + type.getSimpleName());
    }
    return type.cast(value);
  }

  private static final class Parser {
    private static final int MAX_DEPTH = 32;
    private static final int MAX_WORD = 64;

    private final String text;
    private int at;

    Parser(String text) {
      this.text = text.strip();
    }

    Json document() {
      Json document = value(0);
      require(at == text.length());
      return document;
    }

    private Json value(int depth) {
      require(depth < MAX_DEPTH);
      if (skip('{')) {
        Map<String, Json> fields = new HashMap<>();
        while (!skip('}')) {
          require((fields.isEmpty() || skip(',')) && skip('"'));
          String key = string();
          require(skip(':'));
          fields.put(key, value(depth + 1));
        }
        return new Json(fields);
      }
      if (skip('[')) {
        List<Json> elements = new ArrayList<>();
        while (!skip(']')) {
          require(elements.isEmpty() || skip(','));
          elements.add(value(depth + 1));
        }
        return new Json(elements);
      }
      return new Json(skip('"') ? string() : word());
    }

    private @Nullable Object word() {
      int start = at;
      while (at < text.length() && ",]} \t\r\n".indexOf(text.charAt(at)) < 0) {
        at++;
      }
      require(at - start <= MAX_WORD);
      String word = text.substring(start, at);
      return switch (word) {
        case "null" -> null;
        case "true", "false" -> Boolean.valueOf(word);
        default -> new BigDecimal(word);
      };
    }

    private String string() {
      StringBuilder string = new StringBuilder();
      for (char c = next(); c != '"'; c = next()) {
        string.append(c == '\\' ? escaped() : c);
      }
      return string.toString();
    }

    private char escaped() {
      char c = next();
      if (c == 'u') {
        return (char) Integer.parseInt(new String(new char[] {next(), next(), next(), next()}), 16);
      }
      int index = "\"\\/bfnrt".indexOf(c);
      require(index >= 0);
      return "\"\\/\b\f\n\r\t".charAt(index);
    }

    private char next() {
      require(at < text.length());
      return text.charAt(at++);
    }

    private boolean skip(char wanted) {
      while (at < text.length() && Character.isWhitespace(text.charAt(at))) {
        at++;
      }
      boolean found = at < text.length() && text.charAt(at) == wanted;
      at += found ? 1 : 0;
      return found;
    }

    private void require(boolean holds) {
      if (!holds) {
        throw new IllegalArgumentException("malformed JSON at " + at);
      }
    }
  }
}
