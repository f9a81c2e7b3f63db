package dev.headroom.predicates.internal.filters;

import dev.headroom.core.Pod;
import dev.headroom.predicates.PreFilterResult;
import dev.headroom.predicates.internal.NativePlugin;
import dev.headroom.predicates.internal.ResourceRule;
import dev.headroom.snapshot.internal.Indexes;

/** Requires a free pod slot, and enough of each resource that the pod asks for. */
final class NodeResourcesFit extends NativePlugin {
  NodeResourcesFit() {
    super("NodeResourcesFit");
  }

  @Override
  public PreFilterResult preFilter(Pod pod, Indexes cluster) {
    return PreFilterResult.filterWith(new ResourceRule(pod.spec(), resource -> true, cluster));
  }
}
