package dev.headroom.core;

import org.jspecify.annotations.Nullable;

/**
 * A pod's leave to run on nodes with certain taints.
 *
 * @param key the taint's key, or empty for every key
 * @param value the taint's value, or null for every value (the {@code Exists} operator)
 * @param effect the taint's effect, or null for every effect
 */
public record Toleration(String key, @Nullable String value, Taint.@Nullable Effect effect) {
  /** Returns a toleration of every taint with a key; of every taint, if the key is empty. */
  public static Toleration exists(String key) {
    return new Toleration(key, null, null);
  }

  /** Returns a toleration of a key and value, with any effect. */
  public static Toleration equal(String key, String value) {
    return new Toleration(key, value, null);
  }

  /** Returns whether this covers the taint. */
  public boolean tolerates(Taint taint) {
    return (effect == null || effect == taint.effect())
        && (key.isEmpty() || key.equals(taint.key()))
        && (value == null || value.equals(taint.value()));
  }
}
