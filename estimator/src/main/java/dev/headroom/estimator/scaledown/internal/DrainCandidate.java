package dev.headroom.estimator.scaledown.internal;

import dev.headroom.core.DisruptionBudget;
import dev.headroom.core.NodeGroup;
import dev.headroom.core.Pod;
import dev.headroom.core.Resources;
import dev.headroom.estimator.internal.DisruptionBudgetIndex;
import dev.headroom.estimator.internal.eviction.Evictions;
import dev.headroom.estimator.scaledown.ScaleDownPlan.Blocked;
import dev.headroom.snapshot.internal.nodes.NodeState;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/**
 * What is known of a node before any is drained.
 *
 * @param pods the pods that would have to move, in the order in which they look for places
 * @param evictions those of them that each budget covers
 * @param blocked what keeps the node in any plan, or null
 */
public record DrainCandidate(
    int slot,
    String name,
    Resources allocatable,
    @Nullable NodeGroup group,
    List<Pod> pods,
    Map<DisruptionBudget, List<Pod>> evictions,
    @Nullable Blocked blocked) {
  public static DrainCandidate of(
      NodeState node,
      @Nullable NodeGroup group,
      DisruptionBudgetIndex budgets,
      @Nullable Blocked blocked) {
    List<Pod> pods = Evictions.movable(node);
    Map<DisruptionBudget, List<Pod>> evictions = new LinkedHashMap<>();
    for (Pod pod : pods) {
      budgets
          .covering(pod)
          .forEach(
              budget -> evictions.computeIfAbsent(budget, unused -> new ArrayList<>()).add(pod));
    }
    pods.sort(Evictions.urgentFirst(node.node().allocatable()));
    return new DrainCandidate(
        node.slot(), node.name(), node.node().allocatable(), group, pods, evictions, blocked);
  }

  public OptionalDouble price() {
    Double price = group == null ? null : group.pricePerHour();
    return price == null ? OptionalDouble.empty() : OptionalDouble.of(price);
  }
}
