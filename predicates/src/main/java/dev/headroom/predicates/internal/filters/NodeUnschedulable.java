package dev.headroom.predicates.internal.filters;

import dev.headroom.core.Pod;
import dev.headroom.core.Taint;
import dev.headroom.predicates.PreFilterResult;
import dev.headroom.predicates.internal.NativePlugin;
import dev.headroom.predicates.internal.NodeRule;
import dev.headroom.snapshot.internal.Indexes;

/** Keeps pods off cordoned nodes, unless they tolerate that. */
final class NodeUnschedulable extends NativePlugin {
  private static final PreFilterResult UNCORDONED =
      PreFilterResult.filterWith(
          new NodeRule(node -> !node.unschedulable(), "node(s) were unschedulable"));

  NodeUnschedulable() {
    super("NodeUnschedulable");
  }

  @Override
  public PreFilterResult preFilter(Pod pod, Indexes cluster) {
    return Taint.UNSCHEDULABLE.isToleratedBy(pod.spec().tolerations())
        ? PreFilterResult.skip()
        : UNCORDONED;
  }
}
