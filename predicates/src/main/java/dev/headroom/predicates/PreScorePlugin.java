package dev.headroom.predicates;

import dev.headroom.core.Pod;
import dev.headroom.snapshot.ClusterView;
import dev.headroom.snapshot.NodeInfo;
import java.util.List;
import java.util.Optional;

/**
 * A plugin that looks at a pod and the feasible nodes once, and then scores each of them. What it
 * works out is held, fully typed, by the {@link NodeScorer} that it returns.
 */
public interface PreScorePlugin extends Plugin {
  /**
   * Prepares to score nodes for a pod, or returns nothing to skip the pod. It must not change the
   * cluster.
   *
   * @param feasibleNodes the nodes that passed every filter; never empty
   */
  Optional<NodeScorer> preScore(Pod pod, ClusterView cluster, List<NodeInfo> feasibleNodes);
}
