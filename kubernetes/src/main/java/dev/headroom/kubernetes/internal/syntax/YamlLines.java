package dev.headroom.kubernetes.internal.syntax;

import java.io.IOException;
import java.io.PushbackReader;
import java.io.Reader;
import java.util.Arrays;

/**
 * Cuts YAML into sections: a line that starts at the margin, with the indented lines beneath it. In
 * a kubectl list, that is one item. Blank lines and comments are not listed among a section's
 * lines.
 */
final class YamlLines {
  /**
   * Characters in a section. It is below the limits on lines and values, so none is passed here.
   */
  private static final int LARGEST = 1 << 20;

  private final Reader in;
  private int filled;
  private boolean ended;
  private int from;
  private int firstNumber = 1;

  char[] text = new char[1 << 14];

  /** The section's lines, and after them the one that starts the next section. */
  Line[] lines = new Line[0];

  int count;

  /** Offsets into the text. */
  static final class Line {
    int start;
    int indent;

    /** Before the trailing blanks. */
    int end;

    int number;

    /** Whether it is all printable ASCII. */
    boolean ascii;
  }

  YamlLines(Reader in) {
    this.in = in;
  }

  /** Moves to the next section, and returns false if it is too large or has odd white space. */
  boolean advance() throws IOException {
    if (lines.length > 0) {
      from = lines[count].start;
      firstNumber = lines[count].number;
    }
    while (true) {
      int cut = cut();
      if (cut != 0 || filled - from >= LARGEST) {
        return cut > 0;
      }
      refill();
    }
  }

  /** Returns 1 if the buffer holds the whole section, 0 if it does not, and -1 if it is odd. */
  private int cut() {
    char[] chars = text;
    int at = from == 0 && firstNumber == 1 && filled > 0 && chars[0] == '\uFEFF' ? 1 : from;
    count = 0;
    for (int number = firstNumber; ; number++) {
      if (count == lines.length) {
        lines = Arrays.copyOf(lines, 2 * count + 16);
        Arrays.setAll(lines, i -> i < count ? lines[i] : new Line());
      }
      Line line = lines[count];
      line.start = at;
      line.number = number;
      while (at < filled && chars[at] == ' ') {
        at++;
      }
      int content = at;
      boolean ascii = true;
      for (; at < filled; at++) {
        char next = chars[at];
        if (next < ' ' || next > '~') {
          if (next == '\n') {
            break;
          }
          if (next != '\r' || (at + 1 < filled ? chars[at + 1] != '\n' : ended)) {
            if (bearsOnLayout(next) || (next == '\t' && at == content)) {
              return -1;
            }
            ascii = false;
          }
        }
      }
      if (at == filled && !ended) {
        return 0;
      }
      int end = at;
      while (end > content && (chars[end - 1] == ' ' || chars[end - 1] == '\r')) {
        end--;
      }
      line.indent = content - line.start;
      line.end = end;
      line.ascii = ascii;
      boolean listed = end > content && chars[content] != '#';
      if (line.start == filled || (listed && line.indent == 0 && count > 0)) {
        return 1;
      }
      if (!listed && !ascii) {
        return -1;
      }
      count += listed ? 1 : 0;
      at = Math.min(at + 1, filled);
    }
  }

  /** YAML 1.1 has four more line breaks, and a byte order mark takes no column. */
  private static boolean bearsOnLayout(char c) {
    return c == '\r' || c == 0x85 || c == 0x2028 || c == 0x2029 || c == '\uFEFF';
  }

  /** Keeps the buffer several sections large, since the one at its end is cut twice. */
  private void refill() throws IOException {
    filled -= from;
    char[] larger =
        filled > text.length / 8 && text.length < LARGEST ? new char[2 * text.length] : text;
    System.arraycopy(text, from, larger, 0, filled);
    text = larger;
    from = 0;
    while (filled < text.length && !ended) {
      int read = in.read(text, filled, text.length - filled);
      ended = read < 0;
      filled += Math.max(read, 0);
    }
  }

  /** Returns the number of the line at which the section starts. */
  int firstNumber() {
    return firstNumber;
  }

  /** Returns a preamble, and then all the text from this section on. */
  Reader rest(String preamble) throws IOException {
    PushbackReader rest = new PushbackReader(in, preamble.length() + filled - from + 1);
    rest.unread(text, from, filled - from);
    rest.unread(preamble.toCharArray());
    return rest;
  }
}
