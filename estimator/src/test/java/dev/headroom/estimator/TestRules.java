package dev.headroom.estimator;

import dev.headroom.core.Pod;
import dev.headroom.predicates.PreFilterResult;
import dev.headroom.predicates.RulePlugin;
import dev.headroom.snapshot.ClusterView;
import java.util.function.BiFunction;
import java.util.function.Function;

/** A rule plugin made of functions. */
record TestRules(
    String name, Function<Pod, Object> read, BiFunction<Pod, ClusterView, PreFilterResult> decide)
    implements RulePlugin {
  @Override
  public Object signature(Pod pod) {
    return read.apply(pod);
  }

  @Override
  public PreFilterResult preFilter(Pod pod, ClusterView cluster) {
    return decide.apply(pod, cluster);
  }
}
