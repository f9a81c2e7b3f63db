package dev.headroom.predicates.internal.filters;

import dev.headroom.core.Labels;
import dev.headroom.core.NodeSelector;
import dev.headroom.core.NodeSelectorTerm;
import dev.headroom.core.Pod;
import dev.headroom.core.Requirement;
import dev.headroom.predicates.PreFilterResult;
import dev.headroom.predicates.internal.NativePlugin;
import dev.headroom.predicates.internal.NodeRule;
import dev.headroom.predicates.internal.Rule;
import dev.headroom.snapshot.internal.Indexes;
import dev.headroom.snapshot.internal.NodeScope;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Holds a pod to its node selector and required node affinity. */
final class NodeAffinity extends NativePlugin {
  /** What the profile adds to every pod's affinity. */
  private final List<Rule> enforced;

  NodeAffinity(@Nullable NodeSelector added) {
    super("NodeAffinity");
    this.enforced =
        added == null
            ? List.of()
            : List.of(
                new NodeRule(
                    new NodeScope(Labels.NONE, added, null, List.of()),
                    "node(s) didn't match scheduler-enforced node affinity"));
  }

  @Override
  public PreFilterResult preFilter(Pod pod, Indexes cluster) {
    NodeSelector affinity = pod.spec().nodeAffinity();
    if (affinity == null && pod.spec().nodeSelector().isEmpty()) {
      return PreFilterResult.filterWith(enforced);
    }
    NodeScope selected = new NodeScope(pod.spec().nodeSelector(), affinity, null, List.of());
    List<Rule> rules = new ArrayList<>(enforced);
    rules.add(new NodeRule(selected, "node(s) didn't match Pod's node affinity/selector"));
    PreFilterResult result = PreFilterResult.filterWith(rules);
    Set<String> names = affinity == null ? null : namedNodes(affinity);
    if (names == null) {
      return result;
    }
    return names.isEmpty()
        ? PreFilterResult.refuse("pod affinity terms conflict")
        : result.onlyOn(names);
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
