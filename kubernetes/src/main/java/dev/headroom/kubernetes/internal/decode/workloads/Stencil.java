package dev.headroom.kubernetes.internal.decode.workloads;

import dev.headroom.kubernetes.internal.syntax.Value;
import dev.headroom.kubernetes.internal.syntax.Values;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * YAML with holes, written <code>${expression}</code>, that an object fills. What comes out absent
 * or empty is left out. A mapping may start from a {@code $base}, depend on an {@code $if}, and be
 * repeated for {@code $each} of some elements.
 */
interface Stencil {
  Value fill(Scope scope);

  /** Parses a stencil, or a bare expression where it is a single value. */
  static Stencil orExpression(Value written) {
    return written.isMapping() || written.isList()
        ? of(written)
        : ExpressionParser.parse(written)::of;
  }

  static Stencil of(Value written) {
    if (written.isMapping()) {
      return Mapping.of(written);
    }
    return written.isList()
        ? new Sequence(written.list(Stencil::of))
        : Text.of(written.text(), written);
  }

  /** Texts around holes. A lone hole gives its value whatever its type. */
  record Text(List<String> around, List<Expression> holes) implements Stencil {
    static Text of(String text, Value written) {
      List<String> around = new ArrayList<>();
      List<Expression> holes = new ArrayList<>();
      int from = 0;
      for (int open = text.indexOf("${"); open >= 0; open = text.indexOf("${", from)) {
        around.add(text.substring(from, open));
        from = text.indexOf('}', open) + 1;
        if (from == 0) {
          throw written.error("${ has no closing }");
        }
        holes.add(ExpressionParser.parse(text.substring(open + 2, from - 1), written));
      }
      around.add(text.substring(from));
      return new Text(around, holes);
    }

    @Override
    public Value fill(Scope scope) {
      if (around.equals(List.of("", ""))) {
        return holes.get(0).of(scope);
      }
      StringBuilder text = new StringBuilder(around.get(0));
      for (int i = 0; i < holes.size(); i++) {
        Value part = holes.get(i).of(scope);
        if (!part.isPresent()) {
          return part;
        }
        text.append(part.text()).append(around.get(i + 1));
      }
      return Values.text(scope.object(), text.toString());
    }
  }

  /** An element that comes out as a list is spliced in. */
  record Sequence(List<Stencil> elements) implements Stencil {
    @Override
    public Value fill(Scope scope) {
      List<Value> filled = new ArrayList<>();
      for (Stencil element : elements) {
        Value value = element.fill(scope);
        filled.addAll(value.isList() || !value.isPresent() ? value.list() : List.of(value));
      }
      return filled.isEmpty() ? Values.absent(scope.object()) : Values.list(scope.object(), filled);
    }
  }

  record Mapping(
      @Nullable Expression each,
      @Nullable Expression condition,
      @Nullable Expression base,
      List<Map.Entry<Text, Stencil>> fields)
      implements Stencil {
    static Mapping of(Value written) {
      List<Map.Entry<Text, Stencil>> fields = new ArrayList<>();
      for (Value field : written.fields()) {
        String key = field.key();
        if (!key.startsWith("$") || key.startsWith("${")) {
          fields.add(Map.entry(Text.of(key, field), Stencil.of(field)));
        } else if (!List.of("$each", "$if", "$base").contains(key)) {
          throw field.error("unknown directive; the directives are $base, $each and $if");
        }
      }
      return new Mapping(
          optional(written.get("$each")),
          optional(written.get("$if")),
          optional(written.get("$base")),
          fields);
    }

    static @Nullable Expression optional(Value written) {
      return written.isPresent() ? ExpressionParser.parse(written) : null;
    }

    @Override
    public Value fill(Scope scope) {
      if (each == null) {
        return once(scope);
      }
      return Values.list(
          scope.object(), scope.each(each.of(scope)).stream().map(this::once).toList());
    }

    private Value once(Scope scope) {
      Value absent = Values.absent(scope.object());
      if (condition != null && !condition.holds(scope)) {
        return absent;
      }
      Map<String, Value> filled = new LinkedHashMap<>();
      for (Map.Entry<Text, Stencil> field : fields) {
        Value key = field.getKey().fill(scope);
        if (key.isPresent()) {
          filled.put(key.text(), field.getValue().fill(scope));
        }
      }
      Value own = Values.mapping(scope.object(), filled);
      return Values.merge(base == null ? absent : base.of(scope), own.size() > 0 ? own : absent);
    }
  }
}
