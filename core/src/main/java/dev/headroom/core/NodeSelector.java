package dev.headroom.core;

import java.util.List;

/**
 * A choice of nodes.
 *
 * @param terms alternatives, one of which must hold; with none, no node matches
 */
public record NodeSelector(List<NodeSelectorTerm> terms) {
  /** Copies the list. */
  public NodeSelector {
    terms = List.copyOf(terms);
  }

  /** Returns the selector with a single term, of conditions on labels. */
  public static NodeSelector of(Requirement... labels) {
    return new NodeSelector(List.of(NodeSelectorTerm.of(labels)));
  }

  /** Returns whether it names one host, as a local volume's does. O(conditions). */
  public boolean namesOneHost() {
    return terms.size() == 1
        && terms.get(0).labels().stream()
            .anyMatch(
                each ->
                    each.key().equals(Labels.HOSTNAME)
                        && each.operator() == Requirement.Operator.IN
                        && each.values().size() == 1);
  }

  /** Returns whether the node meets some term. O(conditions × labels). */
  public boolean matches(Node node) {
    for (int i = 0; i < terms.size(); i++) {
      if (terms.get(i).matches(node)) {
        return true;
      }
    }
    return false;
  }
}
