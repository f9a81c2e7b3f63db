package dev.headroom.predicates.internal.filters;

import dev.headroom.core.ClusterObjects;
import dev.headroom.core.Pod;
import dev.headroom.core.SpreadConstraint;
import dev.headroom.predicates.PreFilterResult;
import dev.headroom.predicates.internal.DefaultConstraints;
import dev.headroom.predicates.internal.NativePlugin;
import dev.headroom.predicates.internal.Rule;
import dev.headroom.snapshot.internal.Indexes;
import dev.headroom.snapshot.internal.NodeScope;
import java.util.ArrayList;
import java.util.List;

/** Holds a pod to its {@code DoNotSchedule} spread constraints. */
final class PodTopologySpread extends NativePlugin {
  private final DefaultConstraints defaults;
  private final boolean requiresDefaults;

  PodTopologySpread(DefaultConstraints defaults) {
    super("PodTopologySpread");
    this.defaults = defaults;
    this.requiresDefaults = defaults.anyRequired();
  }

  @Override
  public PreFilterResult preFilter(Pod pod, Indexes cluster) {
    if (!requiresDefaults && pod.spec().spreadConstraints().isEmpty()) {
      return PreFilterResult.skip();
    }
    List<SpreadConstraint> constraints = defaults.of(pod, true, cluster.objects());
    List<String> keys = new ArrayList<>();
    for (SpreadConstraint constraint : constraints) {
      keys.add(constraint.topologyKey());
    }
    List<Rule> rules = new ArrayList<>();
    for (SpreadConstraint constraint : constraints) {
      rules.add(
          new SpreadRule(constraint, pod, NodeScope.of(constraint, pod.spec(), keys), cluster));
    }
    return PreFilterResult.filterWith(rules);
  }

  @Override
  public boolean readsPodMetadata() {
    return requiresDefaults;
  }

  @Override
  public boolean distinguishesPods() {
    return requiresDefaults;
  }

  @Override
  public Object distinction(Pod pod, ClusterObjects objects) {
    return defaults.of(pod, true, objects);
  }
}
