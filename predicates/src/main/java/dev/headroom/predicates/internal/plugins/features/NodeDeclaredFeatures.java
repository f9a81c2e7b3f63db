package dev.headroom.predicates.internal.plugins.features;

import dev.headroom.core.Features;
import dev.headroom.core.Node;
import dev.headroom.core.Pod;
import dev.headroom.core.RequiredFeatures;
import dev.headroom.predicates.internal.contract.IncrementalPlugin;
import dev.headroom.predicates.internal.contract.NodeConstraint;
import dev.headroom.snapshot.internal.index.Indexes;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Keeps a pod off the nodes whose kubelets do not declare what it needs. Mirrors kube-scheduler's
 * {@code plugins/nodedeclaredfeatures}.
 */
public final class NodeDeclaredFeatures extends IncrementalPlugin {
  private record Declares(Set<String> names) implements Predicate<Node> {
    @Override
    public boolean test(Node node) {
      return node.declaredFeatures().containsAll(names);
    }
  }

  public NodeDeclaredFeatures() {
    super("NodeDeclaredFeatures", true, 0);
  }

  @Override
  public void preFilter(Pod pod, Indexes cluster, Decision decision) {
    RequiredFeatures required = pod.spec().trait(RequiredFeatures.class);
    if (required != null && Features.of(cluster.objects()).isOn("NodeDeclaredFeatures")) {
      decision.require(
          new NodeConstraint(
              new Declares(required.names()), "node(s) didn't match Pod's required features"));
    }
  }
}
