package dev.headroom.predicates.internal.plugins.taints;

import dev.headroom.core.Pod;
import dev.headroom.core.Taint;
import dev.headroom.predicates.internal.contract.Constraint;
import dev.headroom.predicates.internal.contract.IncrementalPlugin;
import dev.headroom.predicates.internal.contract.NodeConstraint;
import dev.headroom.snapshot.internal.index.Indexes;

/**
 * Keeps pods off cordoned nodes, unless they tolerate that. Mirrors kube-scheduler's {@code
 * plugins/nodeunschedulable}.
 */
public final class NodeUnschedulable extends IncrementalPlugin {
  private static final Constraint UNCORDONED =
      new NodeConstraint(node -> !node.unschedulable(), "node(s) were unschedulable");

  public NodeUnschedulable() {
    super("NodeUnschedulable", true, 0);
  }

  @Override
  public void preFilter(Pod pod, Indexes cluster, Decision decision) {
    if (!Taint.UNSCHEDULABLE.isToleratedBy(pod.spec().tolerations())) {
      decision.require(UNCORDONED);
    }
  }
}
