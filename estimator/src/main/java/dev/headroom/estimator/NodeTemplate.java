package dev.headroom.estimator;

import dev.headroom.core.Node;
import dev.headroom.core.Pod;
import dev.headroom.snapshot.internal.nodes.NodeState;
import java.util.List;

/**
 * What a new node starts as.
 *
 * @param node the model; each new node gets a name made from this one's, and that name as its
 *     {@code kubernetes.io/hostname} label
 * @param daemons the pods that run on each such node from the start
 */
public record NodeTemplate(Node node, List<Pod> daemons) {
  /** The annotation that tells a plugin that a node was made from a template. */
  public static final String SIMULATED = NodeState.SIMULATED;

  /** Copies the list. */
  public NodeTemplate {
    daemons = List.copyOf(daemons);
  }

  /** Returns a template with no pods of its own. */
  public static NodeTemplate of(Node node) {
    return new NodeTemplate(node, List.of());
  }
}
