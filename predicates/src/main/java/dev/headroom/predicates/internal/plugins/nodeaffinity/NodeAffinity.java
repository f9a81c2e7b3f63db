package dev.headroom.predicates.internal.plugins.nodeaffinity;

import dev.headroom.core.Labels;
import dev.headroom.core.Node;
import dev.headroom.core.NodeSelector;
import dev.headroom.core.NodeSelectorTerm;
import dev.headroom.core.Pod;
import dev.headroom.core.Requirement;
import dev.headroom.core.Weighted;
import dev.headroom.predicates.internal.contract.Constraint;
import dev.headroom.predicates.internal.contract.IncrementalPlugin;
import dev.headroom.predicates.internal.contract.NodeConstraint;
import dev.headroom.predicates.internal.contract.Scorer;
import dev.headroom.snapshot.internal.index.Indexes;
import dev.headroom.snapshot.internal.index.NodeScope;
import dev.headroom.snapshot.internal.nodes.NodeState;
import dev.headroom.snapshot.internal.state.DeltaState;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Holds a pod to its node selector and required node affinity, and scores by the preferred terms.
 * Mirrors kube-scheduler's {@code plugins/nodeaffinity}.
 */
public final class NodeAffinity extends IncrementalPlugin {
  /** What the profile adds to every pod's affinity. */
  private final @Nullable Constraint enforced;

  private final List<Weighted<NodeSelectorTerm>> addedPreferences;

  public NodeAffinity(@Nullable NodeSelector added, List<Weighted<NodeSelectorTerm>> preferences) {
    super("NodeAffinity", true, 2);
    this.addedPreferences = preferences;
    this.enforced =
        added == null
            ? null
            : new NodeConstraint(
                new NodeScope(Labels.NONE, added, null, List.of()),
                "node(s) didn't match scheduler-enforced node affinity");
  }

  @Override
  public void preFilter(Pod pod, Indexes cluster, Decision decision) {
    NodeSelector affinity = pod.spec().nodeAffinity();
    if (enforced != null) {
      decision.require(enforced);
    }
    if (affinity != null || !pod.spec().nodeSelector().isEmpty()) {
      NodeScope selected = new NodeScope(pod.spec().nodeSelector(), affinity, null, List.of());
      decision.require(
          new NodeConstraint(
              selected, "node(s) didn't match Pod's node affinity/selector", cluster));
    }
    Set<String> names = affinity == null ? null : namedNodes(affinity);
    if (names != null && names.isEmpty()) {
      decision.refuse("pod affinity terms conflict");
    } else if (names != null) {
      decision.onlyOn(names);
    }
  }

  @Override
  public @Nullable Scorer preScore(Pod pod, Indexes cluster) {
    List<Weighted<NodeSelectorTerm>> own = pod.spec().preferredNodes();
    if (own.isEmpty() && addedPreferences.isEmpty()) {
      return null;
    }
    return new Preferences(own, addedPreferences);
  }

  private record Preferences(
      List<Weighted<NodeSelectorTerm>> own, List<Weighted<NodeSelectorTerm>> added)
      implements Scorer {
    @Override
    public long[] scores(List<NodeState> feasible) {
      return Scorer.scaleToHighest(Scorer.each(feasible, this::weight));
    }

    @Override
    public List<ToIntFunction<NodeState>> cohorts(DeltaState cluster) {
      return List.of(node -> Math.toIntExact(weight(node)));
    }

    private long weight(NodeState node) {
      return met(own, node.node()) + met(added, node.node());
    }
  }

  private static long met(List<Weighted<NodeSelectorTerm>> preferences, Node node) {
    long weight = 0;
    for (Weighted<NodeSelectorTerm> preference : preferences) {
      weight += preference.term().matches(node) ? preference.weight() : 0;
    }
    return weight;
  }

  /** Returns the nodes that the terms name, or null if some term is open to any name. */
  private static @Nullable Set<String> namedNodes(NodeSelector affinity) {
    Set<String> union = null;
    for (NodeSelectorTerm term : affinity.terms()) {
      Set<String> names = null;
      for (Requirement field : term.fields()) {
        if (field.key().equals(NodeSelectorTerm.NAME_FIELD)
            && field.operator() == Requirement.Operator.IN) {
          names = names == null ? new HashSet<>(field.values()) : names;
          names.retainAll(field.values());
        }
      }
      if (names == null) {
        return null;
      }
      union = union == null ? new HashSet<>() : union;
      union.addAll(names);
    }
    return union;
  }
}
