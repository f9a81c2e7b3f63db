package dev.headroom.estimator.internal;

import dev.headroom.core.Labels;
import dev.headroom.core.Node;
import dev.headroom.estimator.NodeTemplate;
import dev.headroom.snapshot.internal.DeltaState;
import dev.headroom.snapshot.internal.NodeState;
import dev.headroom.snapshot.internal.Run;
import org.jspecify.annotations.Nullable;

/** A template made ready for stamping out nodes, which share its labels' keys, taints and pods. */
public final class Blueprint {
  private final NodeTemplate template;
  private final Node model;
  private final @Nullable Run daemons;
  private final String namePrefix;
  private final boolean declaresTerms;

  public Blueprint(NodeTemplate template) {
    this.template = template;
    this.model =
        template.node().toBuilder()
            .annotation(NodeTemplate.SIMULATED, "true")
            .label(Labels.HOSTNAME, "")
            .build();
    this.daemons = Run.chainOf(template.daemons());
    this.namePrefix = template.node().name() + "-new-";
    this.declaresTerms =
        template.daemons().stream().anyMatch(pod -> !pod.spec().podAntiAffinity().isEmpty());
  }

  public NodeTemplate template() {
    return template;
  }

  /** Returns the new node with a number, counted from 1. */
  public Node node(int number) {
    return model.named(namePrefix + number);
  }

  /** Returns a node under a new name, if a cluster has one with its own. */
  public static Node freelyNamed(Node wanted, DeltaState state) {
    Node node = wanted;
    for (int step = 1; state.node(node.name()) != null; step++) {
      node = wanted.named(wanted.name() + "-" + step);
    }
    return node;
  }

  public NodeState addTo(DeltaState state, Node node) {
    return state.addNode(node, daemons);
  }

  /** Returns whether its pods may repel pods that were placed before the node was added. */
  boolean declaresTerms() {
    return declaresTerms;
  }
}
