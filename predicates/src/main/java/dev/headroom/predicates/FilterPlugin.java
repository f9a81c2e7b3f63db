package dev.headroom.predicates;

import dev.headroom.core.Pod;
import dev.headroom.snapshot.ClusterView;
import dev.headroom.snapshot.NodeInfo;

/** A plugin that needs only the pod and one node to judge. */
public interface FilterPlugin extends PreFilterPlugin {
  /** Says whether a node takes a pod. */
  Verdict filter(Pod pod, NodeInfo node);

  /** Has {@link #filter} judge every node. Override it to skip the pods that do not concern you. */
  @Override
  default PreFilterResult preFilter(Pod pod, ClusterView cluster) {
    return PreFilterResult.filterWith(node -> filter(pod, node));
  }
}
