package dev.headroom.estimator.internal;

import dev.headroom.core.ClusterObjects;
import dev.headroom.core.DisruptionBudget;
import dev.headroom.core.Pod;
import dev.headroom.snapshot.internal.index.SelectorIndex;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Finds the disruption budgets that the eviction API asks about a pod. */
public final class DisruptionBudgetIndex {
  private final Map<String, SelectorIndex<DisruptionBudget>> byNamespace = new HashMap<>();

  public DisruptionBudgetIndex(ClusterObjects objects) {
    for (DisruptionBudget budget : objects.list(DisruptionBudget.class)) {
      byNamespace
          .computeIfAbsent(budget.namespace(), unused -> new SelectorIndex<>())
          .file(budget.selector(), budget);
    }
  }

  public List<DisruptionBudget> covering(Pod pod) {
    SelectorIndex<DisruptionBudget> index = byNamespace.get(pod.namespace());
    return index == null
        ? List.of()
        : index.candidates(pod.labels()).stream()
            .filter(budget -> budget.selector().matches(pod.labels()))
            .toList();
  }
}
