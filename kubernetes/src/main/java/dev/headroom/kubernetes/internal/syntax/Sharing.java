package dev.headroom.kubernetes.internal.syntax;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Makes equal results one object, so that memory follows the variety in a cluster, and decodes a
 * repeated subtree only once. Both tables are bounded, since a server decodes for ever.
 */
final class Sharing {
  private static final int MAX_INTERNED = 200_000;
  private static final int RECENT_SLOTS = 1_024;
  private static final int MAX_RECENT_BYTES = 32_768;

  private record Decoded(Function<Value, ?> decoder, Value value, Object result) {}

  private final Map<Object, Object> interned = new HashMap<>();
  private final @Nullable Decoded[] recent = new Decoded[RECENT_SLOTS];

  @SuppressWarnings("unchecked") // Equal objects serve for each other.
  <T> T intern(T object) {
    Object known = interned.get(object);
    if (known != null) {
      return (T) known;
    }
    if (interned.size() >= MAX_INTERNED) {
      interned.clear();
    }
    interned.put(object, object);
    return object;
  }

  @SuppressWarnings("unchecked") // The result came from the same decoder.
  <T> T decode(Value value, Function<Value, T> decoder) {
    int hash = hash(value);
    int slot = (hash ^ (hash >>> 15)) & (RECENT_SLOTS - 1);
    Decoded known = recent[slot];
    if (known != null && known.decoder() == decoder && same(known.value(), value)) {
      return (T) known.result();
    }
    T result = intern(decoder.apply(value));
    if (bytes(value) <= MAX_RECENT_BYTES) {
      recent[slot] = new Decoded(decoder, copy(value, null), result);
    }
    return result;
  }

  /** Hashes content, not position; the same in every run. */
  static int hash(Value value) {
    int hash = value.text.hashCode();
    for (Value child = value.first; child != null; child = child.next) {
      hash = 92_821 * (hash + child.key.hashCode()) + hash(child);
    }
    return hash;
  }

  private static boolean same(Value left, Value right) {
    if (left.type != right.type || !left.text.equals(right.text)) {
      return false;
    }
    Value mine = left.first;
    Value theirs = right.first;
    for (; mine != null && theirs != null; mine = mine.next, theirs = theirs.next) {
      if (!mine.key.equals(theirs.key) || !same(mine, theirs)) {
        return false;
      }
    }
    return mine == null && theirs == null;
  }

  private static int bytes(Value value) {
    int bytes = 96 + value.key.length() + value.text.length();
    for (Value child = value.first; child != null; child = child.next) {
      bytes += bytes(child);
    }
    return bytes;
  }

  /** Copies a subtree, so that keeping it does not keep the object around it. */
  private static Value copy(Value value, @Nullable Value parent) {
    Value copy = new Value(value.source, parent, value.key, value.line, value.type, value.text);
    Value last = null;
    for (Value child = value.first; child != null; child = child.next) {
      last = copy.link(last, copy(child, copy));
    }
    return copy;
  }
}
