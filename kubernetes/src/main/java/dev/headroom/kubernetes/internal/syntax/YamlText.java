package dev.headroom.kubernetes.internal.syntax;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.Reader;

/**
 * Feeds the YAML scanner, which holds a whole line or scalar in memory, and bounds both. It also
 * drops byte order marks, which joined files carry in their middle too. A tab becomes a space
 * unless it indents a block: Kubernetes takes it as a separator, and the scanner does not.
 */
final class YamlText extends Reader {
  private static final char BYTE_ORDER_MARK = 0xFEFF;
  private static final int MOST_BLANKS = 200;

  private final Source source;
  private final BufferedReader in;
  private int line;
  private int column;
  private int sinceEvent;
  private boolean indenting = true;
  private char last;

  YamlText(Source source, Reader in, int firstLine) {
    this.line = firstLine;
    this.source = source;
    this.in = new BufferedReader(in, 1024);
  }

  /** Notes that the scanner has let go of what it read so far. */
  void eventParsed() {
    sinceEvent = 0;
  }

  /** Returns the last line handed to the scanner. */
  int line() {
    return line;
  }

  @Override
  public int read(char[] buffer, int offset, int length) throws IOException {
    int count = in.read(buffer, offset, length);
    int end = offset;
    for (int i = offset; i < offset + count; i++) {
      char next = buffer[i];
      if (next == '\n' || next == '\r') {
        line += next == '\n' ? 1 : 0;
        column = 0;
        indenting = true;
      } else if (next == '\t') {
        indenting = indenting && "[{,".indexOf(last) < 0 && opensEntry(buffer, i, offset + count);
        next = indenting ? next : ' ';
      } else if (next < ' ') {
        throw source.malformed(
            line, "not JSON or YAML: it holds the control character " + (int) next);
      } else if (next != ' ') {
        indenting = false;
        last = next;
      }
      if (next != BYTE_ORDER_MARK) {
        column++;
        buffer[end++] = next;
      }
    }
    sinceEvent += Math.max(count, 0);
    if (column > InputLimits.TEXT) {
      throw source.error(line, InputLimits.passed(InputLimits.TEXT, "characters in a YAML line"));
    }
    if (sinceEvent > InputLimits.OBJECT_TEXT) {
      throw source.error(
          line, InputLimits.passed(InputLimits.OBJECT_TEXT, "characters in a YAML value"));
    }
    if (count > 0 && end == offset) {
      buffer[end++] = ' '; // To the scanner, reading nothing means the end.
    }
    return count < 0 ? -1 : end - offset;
  }

  /** Returns whether a key or an element follows, peeking past the buffer if need be. */
  private boolean opensEntry(char[] buffer, int from, int end) throws IOException {
    in.mark(MOST_BLANKS);
    int next = ' ';
    for (int i = from; (next == ' ' || next == '\t') && i < from + MOST_BLANKS; i++) {
      next = i < end ? buffer[i] : in.read();
    }
    in.reset();
    return next >= 0 && "]}#\r\n".indexOf(next) < 0;
  }

  /** The stream is its opener's to close. */
  @Override
  public void close() {}
}
