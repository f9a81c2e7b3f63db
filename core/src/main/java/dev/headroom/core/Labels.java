package dev.headroom.core;

import static java.util.Objects.requireNonNull;

import java.util.AbstractMap;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A small immutable map of labels or annotations, in key order. Look-ups are O(entries). */
public final class Labels extends AbstractMap<String, String> {
  /** The node label that names a host. */
  public static final String HOSTNAME = "kubernetes.io/hostname";

  /** The node label that names a zone. */
  public static final String ZONE = "topology.kubernetes.io/zone";

  /** No labels at all. */
  public static final Labels NONE = new Labels(new String[0], new String[0]);

  private final String[] keys;
  private final String[] texts;

  /** Computed on first use; a race only computes it twice. */
  private int hash;

  private Labels(String[] keys, String[] texts) {
    this.keys = keys;
    this.texts = texts;
  }

  /** Returns labels from alternating keys and values, as in {@code of("app", "web")}. */
  public static Labels of(String... keysAndValues) {
    if (keysAndValues.length % 2 != 0) {
      throw new IllegalArgumentException(
          "each key needs a value: " + Arrays.toString(keysAndValues));
    }
    Labels result = NONE;
    for (int i = 0; i < keysAndValues.length; i += 2) {
      result = result.with(keysAndValues[i], keysAndValues[i + 1]);
    }
    return result;
  }

  /** Returns the entries of any map as labels. */
  public static Labels copyOf(Map<String, String> map) {
    if (map instanceof Labels labels) {
      return labels;
    }
    if (map.isEmpty()) {
      return NONE;
    }
    String[] keys = map.keySet().toArray(NONE.keys);
    Arrays.sort(keys);
    String[] texts = new String[keys.length];
    for (int i = 0; i < keys.length; i++) {
      texts[i] = requireNonNull(map.get(keys[i]), keys[i]);
    }
    return new Labels(keys, texts);
  }

  /** Returns a copy with one label added or replaced. */
  public Labels with(String key, String value) {
    requireNonNull(value, key);
    int index = Arrays.binarySearch(keys, key);
    if (index < 0) {
      return new Labels(inserted(keys, -index - 1, key), inserted(texts, -index - 1, value));
    }
    String[] replaced = texts.clone();
    replaced[index] = value;
    return new Labels(keys, replaced);
  }

  /** Returns a copy with some labels added or replaced. O(entries). */
  public Labels withAll(Labels more) {
    String[] allKeys = new String[keys.length + more.keys.length];
    String[] allTexts = new String[allKeys.length];
    int size = 0;
    for (int i = 0, j = 0; i < keys.length || j < more.keys.length; size++) {
      int order =
          i == keys.length ? 1 : j == more.keys.length ? -1 : keys[i].compareTo(more.keys[j]);
      allKeys[size] = order < 0 ? keys[i] : more.keys[j];
      allTexts[size] = order < 0 ? texts[i] : more.texts[j];
      i += order <= 0 ? 1 : 0;
      j += order >= 0 ? 1 : 0;
    }
    return new Labels(Arrays.copyOf(allKeys, size), Arrays.copyOf(allTexts, size));
  }

  private static String[] inserted(String[] array, int index, String element) {
    String[] result = Arrays.copyOf(array, array.length + 1);
    System.arraycopy(array, index, result, index + 1, array.length - index);
    result[index] = element;
    return result;
  }

  /** Returns only the labels whose keys pass a test. */
  public Labels only(Predicate<String> wanted) {
    Map<String, String> kept = new HashMap<>();
    for (int i = 0; i < keys.length; i++) {
      if (wanted.test(keys[i])) {
        kept.put(keys[i], texts[i]);
      }
    }
    return kept.size() == keys.length ? this : copyOf(kept);
  }

  /** Returns whether each of the given labels is here, with the same value. */
  public boolean containsAll(Labels required) {
    for (int i = 0; i < required.keys.length; i++) {
      if (!required.texts[i].equals(get(required.keys[i]))) {
        return false;
      }
    }
    return true;
  }

  /** Returns the key at an index below {@link #size}. */
  public String key(int index) {
    return keys[index];
  }

  /** Returns the value at an index below {@link #size}. */
  public String value(int index) {
    return texts[index];
  }

  @Override
  public @Nullable String get(Object key) {
    int code = key.hashCode();
    for (int i = 0; i < keys.length; i++) {
      if (keys[i].hashCode() == code && keys[i].equals(key)) {
        return texts[i];
      }
    }
    return null;
  }

  @Override
  public boolean containsKey(Object key) {
    return get(key) != null;
  }

  @Override
  public int size() {
    return keys.length;
  }

  @Override
  public Set<Map.Entry<String, String>> entrySet() {
    Set<Map.Entry<String, String>> entries = new LinkedHashSet<>();
    for (int i = 0; i < keys.length; i++) {
      entries.add(Map.entry(keys[i], texts[i]));
    }
    return Collections.unmodifiableSet(entries);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    if (other instanceof Labels that) {
      return this == that || (Arrays.equals(texts, that.texts) && Arrays.equals(keys, that.keys));
    }
    return super.equals(other);
  }

  @Override
  public int hashCode() {
    int code = hash;
    if (code == 0) {
      for (int i = 0; i < keys.length; i++) {
        code += keys[i].hashCode() ^ texts[i].hashCode();
      }
      hash = code;
    }
    return code;
  }
}
