package dev.headroom.estimator.scaledown;

import dev.headroom.core.DisruptionBudget;
import dev.headroom.core.NodeGroup;
import dev.headroom.core.Pod;
import dev.headroom.core.Resources;
import dev.headroom.estimator.internal.Evictions;
import dev.headroom.estimator.scaledown.ScaleDownPlan.Blocked;
import dev.headroom.snapshot.internal.NodeState;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/**
 * What is known of a node before any is drained.
 *
 * @param pods the pods that would have to move, in the order in which they look for places
 * @param evictions how many evictions that would take from each budget
 * @param blocked what keeps the node in any plan, or null
 */
record Candidate(
    int slot,
    String name,
    Resources allocatable,
    @Nullable NodeGroup group,
    List<Pod> pods,
    Map<DisruptionBudget, Integer> evictions,
    @Nullable Blocked blocked) {
  static Candidate of(
      NodeState node, @Nullable NodeGroup group, Budgets budgets, @Nullable Blocked blocked) {
    List<Pod> pods = Evictions.movable(node);
    Map<DisruptionBudget, Integer> evictions = new LinkedHashMap<>();
    for (Pod pod : pods) {
      budgets.covering(pod).forEach(budget -> evictions.merge(budget, 1, Integer::sum));
    }
    pods.sort(Evictions.urgentFirst(node.node().allocatable()));
    return new Candidate(
        node.slot(), node.name(), node.node().allocatable(), group, pods, evictions, blocked);
  }

  OptionalDouble price() {
    Double price = group == null ? null : group.pricePerHour();
    return price == null ? OptionalDouble.empty() : OptionalDouble.of(price);
  }
}
