package dev.headroom.core;

import java.util.List;

/**
 * Conditions on a node, all of which must hold. A term with none matches no node.
 *
 * @param labels conditions on the node's labels
 * @param fields conditions on {@value #NAME_FIELD}
 */
public record NodeSelectorTerm(List<Requirement> labels, List<Requirement> fields) {
  /** The only field that a term can read. */
  public static final String NAME_FIELD = "metadata.name";

  /** Copies the lists. */
  public NodeSelectorTerm {
    labels = List.copyOf(labels);
    fields = List.copyOf(fields);
  }

  /** Returns a term that reads labels only. */
  public static NodeSelectorTerm of(Requirement... labels) {
    return new NodeSelectorTerm(List.of(labels), List.of());
  }

  /** Returns whether the node meets every condition. O(conditions × labels). */
  public boolean matches(Node node) {
    for (int i = 0; i < fields.size(); i++) {
      Requirement field = fields.get(i);
      if (!field.accepts(field.key().equals(NAME_FIELD) ? node.name() : "")) {
        return false;
      }
    }
    for (int i = 0; i < labels.size(); i++) {
      Requirement label = labels.get(i);
      if (!label.accepts(node.labels().get(label.key()))) {
        return false;
      }
    }
    return !labels.isEmpty() || !fields.isEmpty();
  }
}
