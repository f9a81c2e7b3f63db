package dev.headroom.kubernetes.internal.decode;

import dev.headroom.core.Field;
import dev.headroom.kubernetes.InvalidInputException;
import dev.headroom.kubernetes.internal.syntax.Value;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A value as a plugin sees it. */
public final class PluginField implements Field {
  private final Value value;
  private final Consumer<String> asked;

  private PluginField(Value value, Consumer<String> asked) {
    this.value = value;
    this.asked = asked;
  }

  private static Field of(Value value) {
    return new PluginField(value, key -> {});
  }

  /**
   * Runs a plugin's code on a value, and gives any failure the value's place.
   *
   * @param asked is told of each key that the code gets from the value itself
   * @param code what messages call it
   */
  public static <T> T decode(
      Value value,
      Consumer<String> asked,
      String code,
      Function<Field, ? extends @Nullable T> decoder) {
    T decoded;
    try {
      decoded = decoder.apply(new PluginField(value, asked));
    } catch (InvalidInputException placed) {
      throw placed;
    } catch (RuntimeException | LinkageError e) {
      throw new InvalidInputException(
          String.valueOf(value.error(code + " failed: " + e).getMessage()), e);
    }
    if (decoded == null) {
      throw value.error(code + " returned null");
    }
    return decoded;
  }

  @Override
  public boolean isPresent() {
    return value.isPresent();
  }

  @Override
  public Field get(String key) {
    asked.accept(key);
    return of(value.get(key));
  }

  @Override
  public Field required() {
    value.required();
    return this;
  }

  @Override
  public List<String> keys() {
    return value.fields().stream().map(Value::key).toList();
  }

  @Override
  public List<Field> list() {
    return value.list(PluginField::of);
  }

  @Override
  public String text(String fallback) {
    return value.text(fallback);
  }

  @Override
  public int integer(int fallback) {
    return value.integer(fallback);
  }

  @Override
  public boolean bool() {
    return value.bool();
  }

  @Override
  public RuntimeException error(String message) {
    return value.error(message);
  }
}
