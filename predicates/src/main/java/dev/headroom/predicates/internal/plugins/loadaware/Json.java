package dev.headroom.predicates.internal.plugins.loadaware;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import dev.headroom.core.Quantity;
import dev.headroom.core.Resources;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The JSON in Koordinator's annotations. Whatever is malformed or of the wrong type throws {@link
 * IllegalArgumentException}.
 *
 * @param value a map, a string, a {@link BigDecimal}, another token or null
 */
record Json(@Nullable Object value) {
  private static final Json ABSENT = new Json(null);

  private static final JsonFactory FACTORY =
      JsonFactory.builder()
          .streamReadConstraints(
              StreamReadConstraints.builder().maxNestingDepth(32).maxNumberLength(64).build())
          .build();

  /** Decodes an annotation, or returns a fallback if it is absent or unusable. */
  static <T> T read(@Nullable String text, Function<Json, T> decoder, T fallback) {
    if (text == null) {
      return fallback;
    }
    try (JsonParser parser = FACTORY.createParser(text)) {
      Json document = next(parser);
      return parser.nextToken() == null ? decoder.apply(document) : fallback;
    } catch (IOException | IllegalArgumentException | ArithmeticException e) {
      return fallback;
    }
  }

  private static Json next(JsonParser parser) throws IOException {
    JsonToken token = Objects.requireNonNullElse(parser.nextToken(), JsonToken.NOT_AVAILABLE);
    Map<String, Json> fields = new HashMap<>();
    while (token == JsonToken.START_OBJECT && parser.nextToken() == JsonToken.FIELD_NAME) {
      fields.put(parser.currentName(), next(parser));
    }
    parser.skipChildren();
    return new Json(
        switch (token) {
          case START_OBJECT -> fields;
          case VALUE_STRING -> parser.getText();
          case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> parser.getDecimalValue();
          case VALUE_NULL -> null;
          default -> token;
        });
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
}
