package dev.headroom.snapshot.internal.index;

import dev.headroom.core.Labels;
import dev.headroom.core.Node;
import dev.headroom.core.NodeSelector;
import dev.headroom.core.PodSpec;
import dev.headroom.core.SpreadConstraint;
import dev.headroom.core.Toleration;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A set of nodes, told by what does not change while pods come and go. Equal scopes share indexes.
 *
 * @param affinity null for all nodes
 * @param tolerations null to take no notice of taints
 * @param requiredKeys labels that a node must have, with any value
 */
public record NodeScope(
    Labels nodeSelector,
    @Nullable NodeSelector affinity,
    @Nullable List<Toleration> tolerations,
    List<String> requiredKeys)
    implements Predicate<Node> {
  public static final NodeScope ALL = new NodeScope(Labels.NONE, null, null, List.of());

  /** The nodes whose pods a spread constraint counts. */
  public static NodeScope of(SpreadConstraint constraint, PodSpec spec, List<String> requiredKeys) {
    boolean selected = constraint.honorsNodeAffinity();
    return new NodeScope(
        selected ? spec.nodeSelector() : Labels.NONE,
        selected ? spec.nodeAffinity() : null,
        constraint.honorsTaints() ? spec.tolerations() : null,
        requiredKeys);
  }

  @Override
  public boolean test(Node node) {
    for (int i = 0; i < requiredKeys.size(); i++) {
      if (!node.labels().containsKey(requiredKeys.get(i))) {
        return false;
      }
    }
    return node.labels().containsAll(nodeSelector)
        && (affinity == null || affinity.matches(node))
        && (tolerations == null || node.isToleratedBy(tolerations));
  }
}
