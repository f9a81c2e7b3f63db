package dev.headroom.kubernetes.internal.syntax;

import org.jspecify.annotations.Nullable;

/** Words where a value stands, for messages. It never throws, however broken the object is. */
final class Places {
  private Places() {}

  /** Returns a prefix such as {@code Pod shop/web: spec.containers[0].resources: }. */
  static String describe(Value value) {
    StringBuilder path = new StringBuilder();
    Value root = value.origin();
    for (Value parent = root.parent; parent != null; parent = root.parent) {
      path.insert(
          0,
          parent.type == Token.LIST && root.key.isEmpty() ? index(parent, root) : "." + root.key);
      root = parent.origin();
    }
    String object = object(root);
    return (object.isEmpty() ? "" : object + ": ")
        + (path.isEmpty() ? "" : path.substring(1) + ": ");
  }

  private static String index(Value list, Value element) {
    int index = 0;
    for (Value each = list.first; each != null && each != element; each = each.next) {
      index++;
    }
    return "[" + index + "]";
  }

  private static String object(Value root) {
    Value metadata = root.find("metadata");
    String namespace = text(metadata, "namespace");
    String name = text(metadata, "name");
    String id = namespace.isEmpty() || name.isEmpty() ? name : namespace + "/" + name;
    return (text(root, "kind") + " " + id).strip();
  }

  private static String text(@Nullable Value mapping, String key) {
    Value field = mapping == null ? null : mapping.find(key);
    return field == null || !field.isPresent() ? "" : field.text;
  }
}
