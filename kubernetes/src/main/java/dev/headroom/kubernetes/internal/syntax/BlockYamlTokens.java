package dev.headroom.kubernetes.internal.syntax;

import dev.headroom.kubernetes.internal.syntax.YamlLines.Line;
import java.io.IOException;
import java.io.Reader;
import org.jspecify.annotations.Nullable;

/**
 * A shortcut in front of {@link YamlTokens}, with the same tokens, for the block style that kubectl
 * writes: the full parser is several times slower than the rest of reading. From the first section
 * that needs more, such as an anchor, that parser takes over for good. It also reports every error.
 */
final class BlockYamlTokens implements Tokens {
  /** A place between sections, with a text that brings the full parser to the like place. */
  private enum Place {
    DOCUMENT("", 0),
    KEYS("k: v\n", 3),
    ELEMENTS("k:\n- v\n", 4);

    final String preamble;
    final int tokens;

    Place(String preamble, int tokens) {
      this.preamble = preamble;
      this.tokens = tokens;
    }
  }

  private final Source source;
  private final YamlLines lines;
  private final TokenBuffer buffer = new TokenBuffer();
  private final YamlSection section;
  private Place place = Place.DOCUMENT;
  private @Nullable YamlTokens parser;

  BlockYamlTokens(Source source, Reader text) {
    this.source = source;
    this.lines = new YamlLines(text);
    this.section = new YamlSection(source, lines, buffer);
  }

  @Override
  public Token next() throws IOException {
    while (parser == null && !buffer.hasNext()) {
      buffer.clear();
      if (!lines.advance() || !readSection()) {
        int firstLine = lines.firstNumber() - (int) place.preamble.lines().count();
        parser = new YamlTokens(source, lines.rest(place.preamble), firstLine);
        for (int i = 0; i < place.tokens; i++) {
          parser.next();
        }
      }
    }
    return parser == null ? buffer.next() : parser.next();
  }

  private boolean readSection() throws IOException {
    Line first = lines.lines[0];
    Line following = lines.lines[lines.count];
    if (lines.count == 0) {
      closeDocument(first);
      buffer.add(Token.END, first.number);
      return true;
    }
    // Anything else at the margin, such as a bar, may be the value of this section's last key.
    boolean complete =
        following.end == following.start
            || startsWithLetter(following)
            || lines.text[following.start] == '-';
    if (first.indent > 0 || !complete) {
      return false;
    }
    if (section.hasDash(first, 0)) {
      return place == Place.ELEMENTS && section.read();
    }
    if (!startsWithLetter(first)) {
      boolean separates =
          lines.count == 1
              && "---".equals(new String(lines.text, first.start, first.end - first.start))
              && startsWithLetter(following);
      if (separates) {
        closeDocument(first);
      }
      return separates;
    }
    if (place != Place.KEYS) {
      buffer.add(place == Place.DOCUMENT ? Token.MAPPING : Token.END, first.number);
    }
    boolean bare = lines.count == 1 && first.ascii && section.colon(first, 0) == first.end - 1;
    if (bare ? !section.hasDash(following, 0) : !section.read()) {
      return false;
    }
    if (bare) {
      buffer.add(Token.KEY, first.number, first.start, first.end - 1);
      buffer.add(Token.LIST, following.number);
    }
    place = bare ? Place.ELEMENTS : Place.KEYS;
    return true;
  }

  private boolean startsWithLetter(Line line) {
    return line.end > line.start && Character.isLetter(lines.text[line.start]);
  }

  private void closeDocument(Line line) {
    if (place == Place.ELEMENTS) {
      buffer.add(Token.END, line.number);
    }
    if (place != Place.DOCUMENT) {
      buffer.add(Token.END, line.number);
    }
    place = Place.DOCUMENT;
  }

  /** Returns whether the full parser has taken over. */
  boolean hasYielded() {
    return parser != null;
  }

  @Override
  public String text() {
    return parser == null ? buffer.text(lines.text) : parser.text();
  }

  @Override
  public int line() {
    return parser == null ? buffer.line() : parser.line();
  }
}
