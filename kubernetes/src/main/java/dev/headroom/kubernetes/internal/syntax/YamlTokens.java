package dev.headroom.kubernetes.internal.syntax;

import java.io.IOException;
import java.io.Reader;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.events.AliasEvent;
import org.yaml.snakeyaml.events.Event;
import org.yaml.snakeyaml.events.NodeEvent;
import org.yaml.snakeyaml.events.ScalarEvent;
import org.yaml.snakeyaml.parser.Parser;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.StreamReader;

/**
 * YAML 1.1, the version that Kubernetes reads. No document is ever held whole: only what stands
 * under an anchor is recorded, to be replayed for its aliases.
 */
final class YamlTokens implements Tokens {
  static final Set<String> NULLS = Set.of("", "~", "null", "Null", "NULL");

  /** A token, or with {@code alias} a reference to recorded ones. */
  private record Step(Token token, String text, int line, @Nullable Anchor alias) {}

  /** A range of the recording, and how many steps it comes to with its own aliases expanded. */
  private static final class Anchor {
    int from;
    int to = -1;
    int depth;
    long size;
  }

  private enum Expected {
    ELEMENT,
    KEY,
    VALUE
  }

  private final Source source;
  private final int firstLine;
  private final YamlText input;
  private final Parser parser;
  private final Map<String, Anchor> anchors = new HashMap<>();
  private final Deque<Anchor> openAnchors = new ArrayDeque<>();
  private final List<Step> recording = new ArrayList<>();
  private final Deque<Iterator<Step>> replays = new ArrayDeque<>();
  private final Expected[] expected = new Expected[InputLimits.NESTING + 1];
  private int depth;
  private long recordedText;
  private long aliased;
  private Step current = new Step(Token.END, "", 1, null);

  /** Starts on a text whose first line has the given number. */
  YamlTokens(Source source, Reader text, int firstLine) {
    LoaderOptions options = new LoaderOptions();
    options.setCodePointLimit(Integer.MAX_VALUE);
    this.source = source;
    this.firstLine = firstLine;
    this.input = new YamlText(source, text, firstLine);
    this.parser = new ParserImpl(new StreamReader(input), options);
    expected[0] = Expected.ELEMENT;
  }

  @Override
  public Token next() throws IOException {
    current = expanded();
    Token token = current.token();
    if (token == Token.END) {
      depth = Math.max(0, depth - 1);
      return token;
    }
    boolean opens = token == Token.MAPPING || token == Token.LIST;
    if (expected[depth] == Expected.KEY) {
      if (opens) {
        throw source.malformed(line(), "a key must be text; is this a template, not yet rendered?");
      }
      expected[depth] = Expected.VALUE;
      return Token.KEY;
    }
    if (expected[depth] == Expected.VALUE) {
      expected[depth] = Expected.KEY;
    }
    if (opens) {
      if (depth == InputLimits.NESTING) {
        throw source.error(line(), InputLimits.passed(InputLimits.NESTING, "levels of nesting"));
      }
      expected[++depth] = token == Token.MAPPING ? Expected.KEY : Expected.ELEMENT;
    }
    return token;
  }

  @Override
  public String text() {
    return current.text();
  }

  @Override
  public int line() {
    return current.line();
  }

  /** Returns how many mappings and lists are open. */
  int depth() {
    return depth;
  }

  /** Returns whether the current document has had an anchor. */
  boolean hasAnchors() {
    return !anchors.isEmpty();
  }

  private Step expanded() throws IOException {
    while (true) {
      Iterator<Step> replay = replays.peek();
      if (replay != null && !replay.hasNext()) {
        replays.pop();
        continue;
      }
      Step step = replay != null ? replay.next() : parsed();
      Anchor alias = step.alias();
      if (alias == null) {
        return step;
      }
      replays.push(recording.subList(alias.from, alias.to).iterator());
    }
  }

  private Step parsed() throws IOException {
    while (true) {
      Event event = event();
      int line = event.getStartMark().getLine() + firstLine;
      switch (event.getEventId()) {
        case Scalar -> {
          ScalarEvent scalar = (ScalarEvent) event;
          return recorded(event, new Step(type(scalar), scalar.getValue(), line, null));
        }
        case MappingStart -> {
          return recorded(event, new Step(Token.MAPPING, "", line, null));
        }
        case SequenceStart -> {
          return recorded(event, new Step(Token.LIST, "", line, null));
        }
        case MappingEnd, SequenceEnd, StreamEnd -> {
          return recorded(event, new Step(Token.END, "", line, null));
        }
        case Alias -> {
          return recorded(event, new Step(Token.NULL, "", line, anchor((AliasEvent) event, line)));
        }
        default -> {
          anchors.clear();
          recording.clear();
          recordedText = 0;
        }
      }
    }
  }

  private static Token type(ScalarEvent scalar) {
    String tag = scalar.getTag();
    if (!scalar.isPlain() || (tag != null && tag.endsWith(":str"))) {
      return Token.QUOTED;
    }
    String text = scalar.getValue();
    return text.length() <= 4 && NULLS.contains(text) ? Token.NULL : Token.PLAIN;
  }

  private Anchor anchor(AliasEvent alias, int line) {
    Anchor anchor = anchors.get(alias.getAnchor());
    if (anchor == null || anchor.to < 0) {
      throw source.malformed(
          line, "the alias *" + alias.getAnchor() + " has no complete anchor before it");
    }
    aliased += anchor.size;
    if (aliased > InputLimits.ALIASED_VALUES) {
      throw source.error(
          line, InputLimits.passed(InputLimits.ALIASED_VALUES, "values from YAML alias expansion"));
    }
    return anchor;
  }

  private Step recorded(Event event, Step step) {
    Anchor alias = step.alias();
    if (alias == null && event instanceof NodeEvent node && node.getAnchor() != null) {
      Anchor anchor = new Anchor();
      anchor.from = recording.size();
      anchor.depth = depth;
      anchors.put(node.getAnchor(), anchor);
      openAnchors.push(anchor);
      recordedText += node.getAnchor().length();
    }
    if (openAnchors.isEmpty()) {
      return step;
    }
    recording.add(step);
    recordedText += step.text().length();
    if (recording.size() > InputLimits.ANCHORED_VALUES) {
      throw source.error(
          step.line(),
          InputLimits.passed(InputLimits.ANCHORED_VALUES, "values under YAML anchors"));
    }
    if (recordedText > InputLimits.OBJECT_TEXT) {
      throw source.error(
          step.line(),
          InputLimits.passed(InputLimits.OBJECT_TEXT, "characters under YAML anchors"));
    }
    for (Anchor open : openAnchors) {
      open.size += alias == null ? 1 : alias.size;
    }
    boolean opens = step.token() == Token.MAPPING || step.token() == Token.LIST;
    int depthAfter = step.token() == Token.END ? depth - 1 : opens ? depth + 1 : depth;
    if (depthAfter == openAnchors.element().depth) {
      openAnchors.pop().to = recording.size();
    }
    return step;
  }

  private Event event() throws IOException {
    try {
      Event event = parser.getEvent();
      input.eventParsed();
      return event;
    } catch (MarkedYAMLException e) {
      Mark mark = e.getProblemMark();
      throw source.malformed(
          mark == null ? input.line() : mark.getLine() + firstLine,
          "not valid YAML: "
              + (e.getContext() == null ? "" : e.getContext() + ", ")
              + e.getProblem());
    } catch (YAMLException | IllegalArgumentException e) {
      if (e.getCause() instanceof IOException unreadable) {
        throw unreadable;
      }
      throw source.malformed(input.line(), "not valid YAML: " + e.getMessage());
    }
  }
}
