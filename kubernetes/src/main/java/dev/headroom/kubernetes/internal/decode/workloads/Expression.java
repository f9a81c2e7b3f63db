package dev.headroom.kubernetes.internal.decode.workloads;

import dev.headroom.kubernetes.internal.syntax.Value;
import dev.headroom.kubernetes.internal.syntax.Values;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * A formula over an object's fields, such as {@code (spec.replicas ?? 1) * spec.shards}. A field
 * that is absent stays absent along a path, and is an error in arithmetic, so no count is guessed.
 *
 * @param operator an operator, a function's name, {@code .} for a step along a path, {@link #NAME}
 *     or {@link #LITERAL}
 */
record Expression(String operator, String text, List<Expression> operands) {
  static final String NAME = "a name";
  static final String LITERAL = "a literal";

  /** The numbers of operands that each function takes, from and to. */
  static final Map<String, List<Integer>> FUNCTIONS =
      Map.of(
          "if", List.of(2, 3),
          "min", List.of(1, 9),
          "max", List.of(1, 9),
          "floor", List.of(1, 1),
          "lower", List.of(1, 1),
          "mebibytes", List.of(1, 1),
          "prefixed", List.of(2, 2),
          "find", List.of(2, 3),
          "labelled", List.of(3, 3));

  Value of(Scope scope) {
    Value object = scope.object();
    return switch (operator) {
      case LITERAL -> Values.text(object, text);
      case NAME -> scope.get(text);
      case "." -> step(operand(0, scope), operand(1, scope).text());
      case "??" -> either(scope);
      case "if" -> operand(holds(0, scope) ? 1 : 2, scope);
      case "!" -> truth(object, !holds(0, scope));
      case "&&" -> truth(object, holds(0, scope) && holds(1, scope));
      case "||" -> truth(object, holds(0, scope) || holds(1, scope));
      case "==", "!=" ->
          truth(object, text(0, scope).equals(text(1, scope)) == operator.equals("=="));
      case ">" -> truth(object, number(0, scope).compareTo(number(1, scope)) > 0);
      case "+" -> result(object, number(0, scope).add(number(1, scope)));
      case "-" -> result(object, number(0, scope).subtract(number(1, scope)));
      case "*" -> result(object, number(0, scope).multiply(number(1, scope)));
      case "floor" -> result(object, number(0, scope).setScale(0, RoundingMode.FLOOR));
      case "min", "max" -> extreme(scope);
      case "lower" -> Values.text(object, text(0, scope).toLowerCase(Locale.ROOT));
      case "mebibytes" -> mebibytes(operand(0, scope));
      case "prefixed" -> prefixed(operand(0, scope), text(1, scope));
      case "find" ->
          scope.find(
              text(0, scope),
              text(1, scope),
              operands.size() > 2 ? text(2, scope) : object.namespace());
      case "labelled" -> scope.labelled(text(0, scope), text(1, scope), text(2, scope));
      default -> throw new IllegalStateException("unknown operator " + operator);
    };
  }

  /** Anything holds that is present, and neither false nor an empty text or list. */
  boolean holds(Scope scope) {
    Value value = of(scope);
    if (value.isMapping() || value.isList()) {
      return value.isMapping() || value.size() > 0;
    }
    return !List.of("", "false", "no", "off").contains(value.text().toLowerCase(Locale.ROOT));
  }

  private boolean holds(int index, Scope scope) {
    return operands.get(index).holds(scope);
  }

  private Value operand(int index, Scope scope) {
    return index < operands.size() ? operands.get(index).of(scope) : Values.absent(scope.object());
  }

  private String text(int index, Scope scope) {
    return operand(index, scope).text();
  }

  private BigDecimal number(int index, Scope scope) {
    return operand(index, scope).number();
  }

  private Value either(Scope scope) {
    Value first = operand(0, scope);
    return first.isPresent() ? first : operand(1, scope);
  }

  private static Value step(Value from, String key) {
    if (!from.isList() || !key.matches("\\d{1,6}")) {
      return from.get(key);
    }
    int index = Integer.parseInt(key);
    return index < from.list().size() ? from.list().get(index) : Values.absent(from);
  }

  /** Absent operands are passed over. */
  private Value extreme(Scope scope) {
    int better = operator.equals("max") ? 1 : -1;
    Value best = operand(0, scope);
    for (int i = 1; i < operands.size(); i++) {
      Value next = operand(i, scope);
      if (next.isPresent()
          && (!best.isPresent() || next.number().compareTo(best.number()) * better > 0)) {
        best = next;
      }
    }
    return best;
  }

  /** Returns the fields whose keys have a prefix, without it. */
  private static Value prefixed(Value mapping, String prefix) {
    Map<String, Value> fields = new LinkedHashMap<>();
    for (Value field : mapping.fields()) {
      if (field.key().startsWith(prefix)) {
        fields.put(field.key().substring(prefix.length()), field);
      }
    }
    return fields.isEmpty() ? Values.absent(mapping) : Values.mapping(mapping, fields);
  }

  /** Converts a size as the JVM and Spark write it; a bare number is in mebibytes. */
  private static Value mebibytes(Value size) {
    if (!size.isPresent()) {
      return size;
    }
    String text = size.text().strip().toLowerCase(Locale.ROOT);
    if (!text.matches("\\d{1,18}(b|[kmgtp]i?b|[kmgtp])?")) {
      throw size.error("must be a size such as 512m or 2g, but is \"" + size.text() + "\"");
    }
    String unit = text.replaceAll("\\d", "") + "m";
    return result(
        size,
        new BigDecimal(text.replaceAll("\\D", ""))
            .multiply(BigDecimal.valueOf(1024).pow("bkmgtp".indexOf(unit.charAt(0))))
            .divideToIntegralValue(BigDecimal.valueOf(1 << 20)));
  }

  private static Value result(Value origin, BigDecimal number) {
    return Values.text(origin, number.stripTrailingZeros().toPlainString());
  }

  private static Value truth(Value origin, boolean holds) {
    return Values.text(origin, String.valueOf(holds));
  }
}
