package dev.headroom.predicates.internal.filters;

import dev.headroom.core.Pod;
import dev.headroom.core.SpreadConstraint;
import dev.headroom.predicates.PreFilterResult;
import dev.headroom.predicates.internal.NativePlugin;
import dev.headroom.predicates.internal.Rule;
import dev.headroom.snapshot.internal.Indexes;
import dev.headroom.snapshot.internal.NodeScope;
import java.util.ArrayList;
import java.util.List;

/** Holds a pod to its {@code DoNotSchedule} spread constraints. */
final class PodTopologySpread extends NativePlugin {
  PodTopologySpread() {
    super("PodTopologySpread");
  }

  @Override
  public PreFilterResult preFilter(Pod pod, Indexes cluster) {
    if (pod.spec().spreadConstraints().isEmpty()) {
      return PreFilterResult.skip();
    }
    List<String> keys = new ArrayList<>();
    for (SpreadConstraint constraint : pod.spec().spreadConstraints()) {
      if (constraint.required()) {
        keys.add(constraint.topologyKey());
      }
    }
    List<Rule> rules = new ArrayList<>();
    for (SpreadConstraint constraint : pod.spec().spreadConstraints()) {
      if (constraint.required()) {
        rules.add(
            new SpreadRule(constraint, pod, NodeScope.of(constraint, pod.spec(), keys), cluster));
      }
    }
    return PreFilterResult.filterWith(rules);
  }
}
