package dev.headroom.kubernetes.internal.syntax;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Tokens that are ranges of a text, which become strings only if they are read. */
final class TokenBuffer {
  private static final class Entry {
    Token token = Token.END;
    int line;
    int from;
    int to;
    @Nullable String text;
  }

  private Entry[] entries = new Entry[0];
  private int size;
  private int next;
  private Entry current = new Entry();

  void clear() {
    size = 0;
    next = 0;
  }

  void add(Token token, int line) {
    add(token, line, "");
  }

  void add(Token token, int line, String text) {
    add(token, line, 0, 0);
    entries[size - 1].text = text;
  }

  void add(Token token, int line, int from, int to) {
    if (size == entries.length) {
      entries = Arrays.copyOf(entries, 2 * size + 64);
      Arrays.setAll(entries, i -> i < size ? entries[i] : new Entry());
    }
    Entry entry = entries[size++];
    entry.token = token;
    entry.line = line;
    entry.from = from;
    entry.to = to;
    entry.text = null;
  }

  boolean hasNext() {
    return next < size;
  }

  Token next() {
    current = entries[next++];
    return current.token;
  }

  int line() {
    return current.line;
  }

  String text(char[] chars) {
    if (current.text == null) {
      current.text = new String(chars, current.from, current.to - current.from);
    }
    return current.text;
  }
}
