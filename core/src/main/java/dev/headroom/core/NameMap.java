package dev.headroom.core;

import java.util.Arrays;
import java.util.function.BiConsumer;
import org.eclipse.collections.impl.map.mutable.UnifiedMap;
import org.jspecify.annotations.Nullable;

/**
 * A map by name whose versions share what they have in common, so that a change costs O(log n). It
 * is a trie of hash codes, with a small hash table in each leaf.
 *
 * <p>Each change names its editor. A part that the same editor made is changed in place, so that
 * filling a map copies nothing. A version is immutable once its editor has retired.
 */
final class NameMap<V> {
  private static final int BITS = 5;
  private static final int MAX_LEAF = 64;

  private final @Nullable Object editor;
  private final UnifiedMap<String, V> entries;

  /** Null in a leaf. */
  private final NameMap<V> @Nullable [] children;

  /** Makes an empty map. */
  NameMap() {
    this(null, new UnifiedMap<>(0), null);
  }

  private NameMap(
      @Nullable Object editor, UnifiedMap<String, V> entries, NameMap<V> @Nullable [] children) {
    this.editor = editor;
    this.entries = entries;
    this.children = children;
  }

  @Nullable V get(String name) {
    NameMap<V> part = this;
    for (int shift = 0; part.children != null; shift += BITS) {
      part = part.children[branchOf(name, shift)];
    }
    return part.entries.get(name);
  }

  /** Returns the map with a name's value, or without the name if that is null. */
  NameMap<V> with(String name, @Nullable V value, Object by) {
    return with(name, value, by, 0);
  }

  private NameMap<V> with(String name, @Nullable V value, Object by, int shift) {
    NameMap<V> own =
        editor == by
            ? this
            : new NameMap<>(by, entries.clone(), children == null ? null : children.clone());
    if (own.children != null) {
      int branch = branchOf(name, shift);
      own.children[branch] = own.children[branch].with(name, value, by, shift + BITS);
    } else if (value == null) {
      own.entries.remove(name);
    } else {
      own.entries.put(name, value);
      if (own.entries.size() > MAX_LEAF && shift + BITS <= Integer.SIZE) {
        return own.split(by, shift);
      }
    }
    return own;
  }

  private NameMap<V> split(Object by, int shift) {
    @SuppressWarnings("unchecked") // It holds only maps of V.
    NameMap<V>[] parts = (NameMap<V>[]) new NameMap<?>[1 << BITS];
    Arrays.fill(parts, new NameMap<V>());
    NameMap<V> inner = new NameMap<>(by, new UnifiedMap<>(0), parts);
    entries.forEachKeyValue((name, value) -> inner.with(name, value, by, shift));
    return inner;
  }

  /** Mixes the hash code, so that the names of a leaf do not crowd into a part of its table. */
  private static int branchOf(String name, int shift) {
    return ((name.hashCode() * 0x9E3779B9) << shift) >>> (Integer.SIZE - BITS);
  }

  void forEach(BiConsumer<String, V> action) {
    entries.forEachKeyValue(action::accept);
    if (children != null) {
      for (NameMap<V> child : children) {
        child.forEach(action);
      }
    }
  }
}
