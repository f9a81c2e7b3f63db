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

  /** Returns whether the node meets some term. O(conditions × labels). */
  public boolean matches(Node node) {
    for (NodeSelectorTerm term : terms) {
      if (term.matches(node)) {
        return true;
      }
    }
    return false;
  }
}
