package dev.headroom.predicates.internal.plugins.nodeaffinity;

import dev.headroom.core.Node;
import dev.headroom.core.Pod;
import dev.headroom.predicates.internal.contract.IncrementalPlugin;
import dev.headroom.predicates.internal.contract.NodeConstraint;
import dev.headroom.snapshot.internal.index.Indexes;
import java.util.function.Predicate;

/** Holds a pod to the node that it names. Mirrors kube-scheduler's {@code plugins/nodename}. */
public final class NodeName extends IncrementalPlugin {
  private record Named(String name) implements Predicate<Node> {
    @Override
    public boolean test(Node node) {
      return node.name().equals(name);
    }
  }

  public NodeName() {
    super("NodeName", true, 0);
  }

  @Override
  public void preFilter(Pod pod, Indexes cluster, Decision decision) {
    if (!pod.nodeName().isEmpty()) {
      decision.require(
          new NodeConstraint(
              new Named(pod.nodeName()), "node(s) didn't match the requested node name"));
    }
  }
}
