package dev.headroom.kubernetes.internal.decode.workloads;

import dev.headroom.kubernetes.internal.syntax.InputLimits;
import dev.headroom.kubernetes.internal.syntax.Value;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses an {@link Expression}. */
final class ExpressionParser {
  private static final int MAX_LENGTH = 500;
  private static final Pattern TOKEN =
      Pattern.compile("\\d+(\\.\\d+)?|\\w+|'[^']*'|\"[^\"]*\"|\\?\\?|&&|\\|\\||[=!]=|\\S");

  /** From the loosest to the tightest. */
  private static final List<List<String>> OPERATORS =
      List.of(
          List.of("||"),
          List.of("&&"),
          List.of("==", "!=", ">"),
          List.of("+", "-"),
          List.of("*"),
          List.of("??"));

  private final Value written;
  private final Deque<String> tokens = new ArrayDeque<>();

  private ExpressionParser(Value written) {
    this.written = written;
  }

  static Expression parse(Value written) {
    return parse(written.required().text(), written);
  }

  /** Parses a part of a value's text, and blames the value if it is wrong. */
  static Expression parse(String text, Value written) {
    if (text.length() > MAX_LENGTH) {
      throw written.error(InputLimits.passed(MAX_LENGTH, "characters in an expression"));
    }
    ExpressionParser parser = new ExpressionParser(written);
    for (Matcher token = TOKEN.matcher(text); token.find(); ) {
      parser.tokens.add(token.group());
    }
    Expression expression = parser.binary(0);
    if (!parser.tokens.isEmpty()) {
      throw parser.expected("an operator");
    }
    return expression;
  }

  private Expression binary(int level) {
    if (level == OPERATORS.size()) {
      return take("!") ? apply("!", binary(level)) : path();
    }
    Expression left = binary(level + 1);
    while (OPERATORS.get(level).contains(next())) {
      left = apply(tokens.remove(), left, binary(level + 1));
    }
    return left;
  }

  private Expression path() {
    Expression path = term();
    while (true) {
      if (take(".")) {
        path = apply(".", path, literal(name()));
      } else if (take("[")) {
        path = apply(".", path, binary(0));
        require("]");
      } else {
        return path;
      }
    }
  }

  private Expression term() {
    if (take("(")) {
      Expression inner = binary(0);
      require(")");
      return inner;
    }
    String token = next();
    if (token.length() > 1 && (token.startsWith("'") || token.startsWith("\""))) {
      return literal(tokens.remove().substring(1, token.length() - 1));
    }
    if (token.equals("true")
        || token.equals("false")
        || (!token.isEmpty() && Character.isDigit(token.charAt(0)))) {
      return literal(tokens.remove());
    }
    String name = name();
    return take("(") ? call(name) : new Expression(Expression.NAME, name, List.of());
  }

  private Expression call(String function) {
    List<Integer> counts = Expression.FUNCTIONS.get(function);
    if (counts == null) {
      String all = String.join(", ", new TreeSet<>(Expression.FUNCTIONS.keySet()));
      throw written.error("unknown function " + function + "; the functions are " + all);
    }
    List<Expression> operands = new ArrayList<>();
    do {
      operands.add(binary(0));
    } while (take(","));
    require(")");
    if (operands.size() < counts.get(0) || operands.size() > counts.get(1)) {
      throw written.error(function + " cannot take " + operands.size() + " arguments");
    }
    return new Expression(function, "", operands);
  }

  private String name() {
    if (next().isEmpty() || !Character.isLetter(next().charAt(0))) {
      throw expected("a field's name");
    }
    return tokens.remove();
  }

  private String next() {
    return tokens.isEmpty() ? "" : tokens.element();
  }

  private boolean take(String token) {
    return next().equals(token) && tokens.remove(token);
  }

  private void require(String token) {
    if (!take(token)) {
      throw expected(token);
    }
  }

  private RuntimeException expected(String wanted) {
    return written.error(
        "expected " + wanted + ", but found " + (tokens.isEmpty() ? "the end" : next()));
  }

  private static Expression literal(String text) {
    return new Expression(Expression.LITERAL, text, List.of());
  }

  private static Expression apply(String operator, Expression... operands) {
    return new Expression(operator, "", List.of(operands));
  }
}
