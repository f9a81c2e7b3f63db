package dev.headroom.kubernetes.internal.syntax;

import java.io.IOException;
import java.io.Reader;

/**
 * Feeds the YAML scanner, which holds a whole line or scalar in memory, and bounds both. It also
 * drops the byte order marks that joined files carry in their middle.
 */
final class YamlText extends Reader {
  private static final char BYTE_ORDER_MARK = 0xFEFF;

  private final Source source;
  private final Reader in;
  private int line = 1;
  private int column;
  private int sinceEvent;

  YamlText(Source source, Reader in) {
    this.source = source;
    this.in = in;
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
      } else if (next < ' ' && next != '\t') {
        throw source.error(line, "not JSON or YAML: it holds the control character " + (int) next);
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

  /** The stream is its opener's to close. */
  @Override
  public void close() {}
}
