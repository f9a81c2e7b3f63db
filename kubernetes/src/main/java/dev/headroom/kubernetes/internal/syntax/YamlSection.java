package dev.headroom.kubernetes.internal.syntax;

import dev.headroom.kubernetes.InvalidInputException;
import dev.headroom.kubernetes.internal.syntax.YamlLines.Line;
import java.io.IOException;
import java.io.StringReader;

/**
 * Turns one section of block-style YAML into tokens. It knows indentation and one-line scalars. An
 * entry with anything else, such as an escape or a folded line, goes to the full parser by itself.
 * Each method returns false if the section needs that parser as a whole.
 */
final class YamlSection {
  /** Bounds the nesting, well below its limit. */
  private static final int DEEPEST = 100;

  private static final int LONGEST_KEY = 128;
  private static final String INDICATORS = "-?:,[]{}#&*!|>'\"%@`";

  private final Source source;
  private final YamlLines section;
  private final TokenBuffer out;
  private char[] text = new char[0];
  private int row;

  YamlSection(Source source, YamlLines section, TokenBuffer out) {
    this.source = source;
    this.section = section;
    this.out = out;
  }

  /** Reads the section as one key with its value, or as one element of a list. */
  boolean read() throws IOException {
    text = section.text;
    row = 0;
    return entry(0) && row == section.count;
  }

  /** Returns whether a line has the dash of a list's element in a column. */
  boolean hasDash(Line line, int column) {
    int at = line.start + column;
    return at < line.end
        && section.text[at] == '-'
        && (at + 1 == line.end || section.text[at + 1] <= ' ');
  }

  /** Returns the offset of the colon after a plain key in a column, or -1 if there is none. */
  int colon(Line line, int column) {
    char[] chars = section.text;
    int from = line.start + column;
    if (from >= line.end || !startsPlain(from, line.end)) {
      return -1;
    }
    int at = plainEnd(from, line.end);
    return at < line.end && chars[at] == ':' && chars[at - 1] != ' ' && at - from <= LONGEST_KEY
        ? at
        : -1;
  }

  private boolean startsPlain(int at, int end) {
    char[] chars = section.text;
    char first = chars[at];
    return (first >= 'a' && first <= 'z')
        || INDICATORS.indexOf(first) < 0
        || (first == '-' && at + 1 < end && chars[at + 1] != ' ');
  }

  /** A plain scalar stops at the colon that makes it a key, or at a comment. */
  private int plainEnd(int from, int end) {
    char[] chars = section.text;
    int at = from + 1;
    for (; at < end; at++) {
      char next = chars[at];
      if (next == ':'
          ? at + 1 == end || chars[at + 1] == ' '
          : next == '#' && chars[at - 1] == ' ') {
        break;
      }
    }
    return at;
  }

  private boolean collection(int column) throws IOException {
    boolean list = hasDash(section.lines[row], column);
    out.add(list ? Token.LIST : Token.MAPPING, section.lines[row].number);
    do {
      if (column > DEEPEST || !entry(column)) {
        return false;
      }
    } while (indent(row) == column && hasDash(section.lines[row], column) == list);
    out.add(Token.END, section.lines[row].number);
    return true;
  }

  private boolean entry(int column) throws IOException {
    Line line = section.lines[row];
    if (hasDash(line, column)) {
      int value = afterBlanks(line.start + column + 1, line.end);
      int inner = value - line.start;
      if (line.ascii && (hasDash(line, inner) || colon(line, inner) >= 0)) {
        return collection(inner);
      }
      return (isOneLine(line, value, column) && scalar(line, value)) || parsed(column, Token.LIST);
    }
    int colon = line.ascii ? colon(line, column) : -1;
    int value = afterBlanks(colon + 1, colon < 0 ? 0 : line.end);
    if (colon < 0 || (value < line.end && !isOneLine(line, value, column))) {
      return parsed(column, Token.MAPPING);
    }
    out.add(Token.KEY, line.number, line.start + column, colon);
    if (value < line.end) {
      return scalar(line, value);
    }
    int next = indent(++row);
    if (next > column || (next == column && hasDash(section.lines[row], column))) {
      return collection(next);
    }
    out.add(Token.NULL, line.number);
    return true;
  }

  /** Returns whether the rest of a line is a whole value that needs no decoding. */
  private boolean isOneLine(Line line, int from, int column) {
    if (!line.ascii || from >= line.end || indent(row + 1) > column) {
      return false;
    }
    char first = text[from];
    if (first == '"' || first == '\'') {
      int at = from + 1;
      while (at < line.end && text[at] != first && text[at] != '\\') {
        at++;
      }
      return at == line.end - 1 && text[at] == first;
    }
    if (first == '{' || first == '[') {
      return line.end == from + 2 && text[from + 1] == (first == '{' ? '}' : ']');
    }
    return startsPlain(from, line.end) && plainEnd(from, line.end) == line.end;
  }

  private boolean scalar(Line line, int from) {
    char first = text[from];
    if (first == '"' || first == '\'') {
      out.add(Token.QUOTED, line.number, from + 1, line.end - 1);
    } else if (first == '{' || first == '[') {
      out.add(first == '{' ? Token.MAPPING : Token.LIST, line.number);
      out.add(Token.END, line.number);
    } else {
      boolean isNull =
          (first == 'n' || first == 'N' || first == '~')
              && line.end - from <= 4
              && YamlTokens.NULLS.contains(new String(text, from, line.end - from));
      out.add(isNull ? Token.NULL : Token.PLAIN, line.number, from, line.end);
    }
    row++;
    return true;
  }

  /** Gives the entry to the full parser, as a document of its own in the same columns. */
  private boolean parsed(int column, Token collection) throws IOException {
    Line line = section.lines[row];
    int from = line.start + column;
    boolean keyed = collection == Token.MAPPING;
    // A key at the margin may go on in later sections, and the other starts may be no key at all.
    if (keyed
        && (column == 0 || !(startsPlain(from, line.end) || "?'\"".indexOf(text[from]) >= 0))) {
      return false;
    }
    do {
      row++;
    } while (indent(row) > column || (keyed && indent(row) == column && continuesKey(column)));
    String entry = " ".repeat(column) + new String(text, from, section.lines[row].start - from);
    YamlTokens tokens = new YamlTokens(source, new StringReader(entry), line.number);
    try {
      if (tokens.next() != collection) {
        return false;
      }
      for (Token token = tokens.next(); tokens.depth() > 0; token = tokens.next()) {
        if (tokens.hasAnchors() || tokens.depth() > DEEPEST / 2) {
          return false;
        }
        out.add(token, tokens.line(), tokens.text());
      }
      return tokens.next() == Token.END;
    } catch (InvalidInputException e) {
      return false; // In its place it may be valid, and otherwise is reported from there.
    }
  }

  private boolean continuesKey(int column) {
    Line line = section.lines[row];
    return hasDash(line, column) || text[line.start + column] == ':';
  }

  private int indent(int index) {
    return index < section.count ? section.lines[index].indent : -1;
  }

  private int afterBlanks(int from, int end) {
    int at = from;
    while (at < end && text[at] == ' ') {
      at++;
    }
    return at;
  }
}
