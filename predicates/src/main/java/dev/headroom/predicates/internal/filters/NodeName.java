package dev.headroom.predicates.internal.filters;

import dev.headroom.core.Node;
import dev.headroom.core.Pod;
import dev.headroom.predicates.PreFilterResult;
import dev.headroom.predicates.internal.NativePlugin;
import dev.headroom.predicates.internal.NodeRule;
import dev.headroom.snapshot.internal.Indexes;
import java.util.function.Predicate;

/** Holds a pod to the node that it names. */
final class NodeName extends NativePlugin {
  private record Named(String name) implements Predicate<Node> {
    @Override
    public boolean test(Node node) {
      return node.name().equals(name);
    }
  }

  NodeName() {
    super("NodeName");
  }

  @Override
  public PreFilterResult preFilter(Pod pod, Indexes cluster) {
    return pod.nodeName().isEmpty()
        ? PreFilterResult.skip()
        : PreFilterResult.filterWith(
            new NodeRule(
                new Named(pod.nodeName()), "node(s) didn't match the requested node name"));
  }
}
