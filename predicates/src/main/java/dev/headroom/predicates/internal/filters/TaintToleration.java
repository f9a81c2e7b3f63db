package dev.headroom.predicates.internal.filters;

import dev.headroom.core.Labels;
import dev.headroom.core.Pod;
import dev.headroom.predicates.PreFilterResult;
import dev.headroom.predicates.internal.NativePlugin;
import dev.headroom.predicates.internal.NodeRule;
import dev.headroom.snapshot.internal.Indexes;
import dev.headroom.snapshot.internal.NodeScope;
import java.util.List;

/** Keeps pods off nodes with a NoSchedule or NoExecute taint that they do not tolerate. */
final class TaintToleration extends NativePlugin {
  TaintToleration() {
    super("TaintToleration");
  }

  @Override
  public PreFilterResult preFilter(Pod pod, Indexes cluster) {
    NodeScope tolerated = new NodeScope(Labels.NONE, null, pod.spec().tolerations(), List.of());
    return PreFilterResult.filterWith(new NodeRule(tolerated, "node(s) had untolerated taint(s)"));
  }
}
