package dev.headroom.kubernetes.internal.decode.workloads;

import dev.headroom.kubernetes.internal.syntax.InputLimits;
import dev.headroom.kubernetes.internal.syntax.Value;
import dev.headroom.kubernetes.internal.syntax.Values;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What the names in an expression mean: those that were bound, and else the object's fields. */
record Scope(Value object, ManifestIndex manifests, Map<String, Value> names) {
  private static final int MAX_REPEATS = 1_000;

  Value get(String name) {
    Value bound = names.get(name);
    if (bound != null) {
      return bound;
    }
    return name.equals("name") ? Values.text(object, Templates.name(object)) : object.get(name);
  }

  Scope with(String name, Value value) {
    Map<String, Value> more = new HashMap<>(names);
    more.put(name, value);
    return new Scope(object, manifests, more);
  }

  /** Returns a scope for each element or field, as {@code item}, with its {@code key} or index. */
  List<Scope> each(Value collection) {
    if (collection.size() > MAX_REPEATS) {
      throw collection.error(InputLimits.passed(MAX_REPEATS, "templates or volumes in one list"));
    }
    List<Scope> scopes = new ArrayList<>();
    for (Value item : collection.isMapping() ? collection.fields() : collection.list()) {
      String key = collection.isMapping() ? item.key() : String.valueOf(scopes.size());
      if (item.isPresent()) {
        scopes.add(with("item", item).with("key", Values.text(item, key)));
      }
    }
    return scopes;
  }

  /** Finds another manifest; an empty namespace stands for any. */
  Value find(String kind, String name, String namespace) {
    return manifests.named(kind, name).stream()
        .filter(other -> namespace.isEmpty() || other.namespace().equals(namespace))
        .findFirst()
        .orElseGet(() -> Values.absent(object));
  }

  /** Finds another manifest of the namespace by a label. */
  Value labelled(String kind, String key, String value) {
    return manifests.labelled(kind, key, value).stream()
        .filter(other -> other.namespace().equals(object.namespace()))
        .findFirst()
        .orElseGet(() -> Values.absent(object));
  }
}
