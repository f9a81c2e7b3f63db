package dev.headroom.kubernetes.internal.syntax;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Makes values out of others. Each has an origin, the value in a file that messages about it name,
 * so a template that was put together from several places still blames the right line.
 */
public final class Values {
  static final class Derived extends Value {
    private final Value origin;

    private Derived(Value origin, String key, Token type, String text) {
      super(origin.source, null, key, origin.line, type, text);
      this.origin = origin.origin();
    }

    @Override
    Value origin() {
      return origin;
    }
  }

  private Values() {}

  public static Value absent(Value origin) {
    return new Derived(origin, "", Token.NULL, "");
  }

  public static Value text(Value origin, String text) {
    return new Derived(origin, "", Token.QUOTED, text);
  }

  /** Parses JSON that stands in a text, such as an annotation's. Messages name it as a file. */
  public static Value json(String name, String text) {
    Source source = new Source(name, "", new Warnings(), new Sharing());
    try (Tokens tokens = new JsonTokens(source, "{\"value\":" + text + "}")) {
      TreeBuilder tree = new TreeBuilder(source, tokens);
      tokens.next();
      Value holder = tree.begin();
      while (tokens.next() == Token.KEY) {
        tree.field(holder, Fields.ALL);
      }
      return holder.get("value");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns a mapping of the fields that are present. */
  public static Value mapping(Value origin, Map<String, Value> fields) {
    Value mapping = new Derived(origin, "", Token.MAPPING, "");
    Value last = null;
    for (Map.Entry<String, Value> field : fields.entrySet()) {
      if (field.getValue().isPresent()) {
        last = mapping.link(last, under(field.getKey(), field.getValue()));
      }
    }
    return mapping;
  }

  /** Returns a list in which elements with one {@code name} are merged, as containers are. */
  public static Value list(Value origin, List<Value> elements) {
    List<Value> merged = new ArrayList<>();
    Map<String, Integer> places = new HashMap<>();
    for (Value element : elements) {
      Integer place =
          element.has("name") ? places.putIfAbsent(element.get("name").text, merged.size()) : null;
      if (place == null) {
        merged.add(element);
      } else {
        merged.set(place, merge(merged.get(place), element));
      }
    }
    Value list = new Derived(origin, "", Token.LIST, "");
    Value last = null;
    for (Value element : merged) {
      last = list.link(last, under("", element));
    }
    return list;
  }

  private static Value under(String key, Value value) {
    Value alias = new Derived(value, key, value.type, value.text);
    alias.first = value.first;
    return alias;
  }

  /** Lays one value over another: mappings merge, lists join, and otherwise the upper one wins. */
  public static Value merge(Value lower, Value upper) {
    if (!lower.isPresent() || !upper.isPresent()) {
      return upper.isPresent() ? upper : lower;
    }
    if (upper.isList()) {
      List<Value> elements = new ArrayList<>(lower.list());
      elements.addAll(upper.list());
      return list(lower, elements);
    }
    if (!upper.isMapping()) {
      return upper;
    }
    Map<String, Value> fields = new LinkedHashMap<>();
    for (Value field : lower.fields()) {
      fields.put(field.key, field);
    }
    for (Value field : upper.fields()) {
      fields.merge(field.key, field, Values::merge);
    }
    return mapping(lower, fields);
  }

  /** Returns a mapping with a value laid over what it has at a path. */
  public static Value with(Value mapping, Value value, String... path) {
    Value upper = value;
    for (int i = path.length - 1; i >= 0; i--) {
      upper = mapping(mapping, Map.of(path[i], upper));
    }
    return merge(mapping, upper);
  }

  /** Returns a copy with only the fields that are read, and points out the doubtful others. */
  public static Value pruned(Value value, Fields fields) {
    Value copy = new Derived(value, value.key, value.type, value.text);
    Value last = null;
    for (Value child = value.first; child != null; child = child.next) {
      Fields under = value.isList() ? fields : fields.under(child.key);
      if (under != null) {
        last = copy.link(last, pruned(child, under));
        last.parent = copy;
      } else if (fields.doubts(child.key) && !fields.complaint(child.key).isEmpty()) {
        child.unknownField(fields.complaint(child.key));
        last = copy.link(last, new Derived(child, child.key, Token.SUSPECT, ""));
      }
    }
    return copy;
  }

  /** Returns a copy whose warnings go nowhere. */
  public static Value withoutWarnings(Value value) {
    Source loud = value.source;
    return copy(value, null, new Source(loud.name, loud.namespace, new Warnings(), loud.sharing));
  }

  private static Value copy(Value value, @Nullable Value parent, Source source) {
    Value copy = new Value(source, parent, value.key, value.line, value.type, value.text);
    Value last = null;
    for (Value child = value.first; child != null; child = child.next) {
      last = copy.link(last, copy(child, copy, source));
    }
    return copy;
  }
}
