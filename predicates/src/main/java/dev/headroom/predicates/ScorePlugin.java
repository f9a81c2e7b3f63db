package dev.headroom.predicates;

import dev.headroom.core.Pod;
import dev.headroom.snapshot.ClusterView;
import dev.headroom.snapshot.NodeInfo;
import java.util.List;
import java.util.Optional;

/** A plugin that needs only the pod and one node to give a score. */
public interface ScorePlugin extends PreScorePlugin {
  /** Returns how well a node suits a pod, from 0 to {@value NodeScorer#MAX_SCORE}. */
  long score(Pod pod, NodeInfo node);

  /** Has {@link #score} score every node. Override it to skip the pods that do not concern you. */
  @Override
  default Optional<NodeScorer> preScore(
      Pod pod, ClusterView cluster, List<NodeInfo> feasibleNodes) {
    return Optional.of(node -> score(pod, node));
  }
}
