package dev.headroom.kubernetes.internal.syntax;

import dev.headroom.core.LabelSelector;
import dev.headroom.core.Requirement;
import dev.headroom.core.Requirement.Operator;
import dev.headroom.kubernetes.InvalidInputException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Parses a label selector in kubectl's notation. */
public final class SelectorParser {
  private static final String PUNCTUATION = ",()!=<>";
  private static final String NAME = "[A-Za-z0-9]([-\\w.]{0,61}[A-Za-z0-9])?";
  private static final Pattern KEY = Pattern.compile("([-a-z0-9.]{1,253}/)?" + NAME);
  private static final Pattern VALUE = Pattern.compile("(" + NAME + ")?");

  private final String text;
  private int at;

  public SelectorParser(String text) {
    this.text = text;
  }

  public LabelSelector parse() {
    List<Requirement> all = new ArrayList<>();
    if (!text.isBlank()) {
      do {
        all.add(requirement());
      } while (take(","));
    }
    if (!atEnd()) {
      throw expected("an operator or a comma");
    }
    return LabelSelector.of(all);
  }

  private Requirement requirement() {
    if (take("!")) {
      return Requirement.doesNotExist(word(KEY, "a label key"));
    }
    String key = word(KEY, "a label key");
    if (take("==") || take("=")) {
      return Requirement.in(key, value());
    }
    if (take("!=")) {
      return Requirement.notIn(key, value());
    }
    boolean greater = take(">");
    if (greater || take("<")) {
      String bound = word(Pattern.compile("\\d{1,18}"), "a whole number");
      return new Requirement(key, greater ? Operator.GT : Operator.LT, List.of(bound));
    }
    if (take("in")) {
      return new Requirement(key, Operator.IN, values());
    }
    return take("notin")
        ? new Requirement(key, Operator.NOT_IN, values())
        : Requirement.exists(key);
  }

  private List<String> values() {
    if (!take("(")) {
      throw expected("values in brackets");
    }
    List<String> values = new ArrayList<>();
    do {
      values.add(value());
    } while (take(","));
    if (!take(")")) {
      throw expected("a comma or a closing bracket");
    }
    return values;
  }

  private String value() {
    return word(VALUE, "a label value");
  }

  private String word(Pattern form, String what) {
    skipSpaces();
    int end = at;
    while (end < text.length()
        && !Character.isWhitespace(text.charAt(end))
        && PUNCTUATION.indexOf(text.charAt(end)) < 0) {
      end++;
    }
    String word = text.substring(at, end);
    if (!form.matcher(word).matches()) {
      throw expected(what);
    }
    at = end;
    return word;
  }

  private boolean take(String symbol) {
    skipSpaces();
    boolean found = text.startsWith(symbol, at);
    at += found ? symbol.length() : 0;
    return found;
  }

  private boolean atEnd() {
    skipSpaces();
    return at == text.length();
  }

  private void skipSpaces() {
    while (at < text.length() && Character.isWhitespace(text.charAt(at))) {
      at++;
    }
  }

  private InvalidInputException expected(String what) {
    return new InvalidInputException(
        Source.printable(
            ("selector \"" + text + "\": expected " + what)
                + (atEnd() ? " at its end" : " at \"" + text.substring(at) + "\"")));
  }
}
