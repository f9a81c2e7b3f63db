package dev.headroom.cli.internal.report;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A JSON or YAML object, in the order in which it is filled. A value is a string, a number, a
 * boolean, a map with string keys, an iterable, or more fields.
 */
public final class Fields {
  private final Map<String, Object> values = new LinkedHashMap<>();

  /** Adds a field, unless its value is null. */
  public Fields put(String name, @Nullable Object value) {
    if (value != null) {
      values.put(name, value);
    }
    return this;
  }

  /** Adds a number, if there is one. */
  public Fields put(String name, OptionalDouble value) {
    return value.isPresent() ? put(name, value.getAsDouble()) : this;
  }

  /** Adds all of another object's fields. */
  public Fields putAll(Fields more) {
    values.putAll(more.values);
    return this;
  }

  /** Adds a list whose elements are made as they are written, so that none is held in memory. */
  public <T> Fields list(String name, Iterable<T> items, Function<T, Object> element) {
    return put(name, new Mapped<>(items, element));
  }

  Map<String, Object> values() {
    return values;
  }

  record Mapped<T>(Iterable<T> items, Function<T, Object> element) {}
}
