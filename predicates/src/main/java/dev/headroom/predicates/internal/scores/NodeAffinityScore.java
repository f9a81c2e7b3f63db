package dev.headroom.predicates.internal.scores;

import dev.headroom.core.Node;
import dev.headroom.core.NodeSelectorTerm;
import dev.headroom.core.Pod;
import dev.headroom.core.Weighted;
import dev.headroom.predicates.internal.Scorer;
import dev.headroom.predicates.internal.Scoring;
import dev.headroom.snapshot.ClusterView;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Prefers the nodes that meet the weightiest of the pod's and the profile's preferred terms. */
record NodeAffinityScore(List<Weighted<NodeSelectorTerm>> added) implements Scoring {
  @Override
  public @Nullable Scorer preScore(Pod pod, ClusterView cluster) {
    List<Weighted<NodeSelectorTerm>> own = pod.spec().preferredNodes();
    if (own.isEmpty() && added.isEmpty()) {
      return null;
    }
    return feasible ->
        DefaultScores.scaleToHighest(
            Scorer.each(feasible, node -> met(own, node.node()) + met(added, node.node())));
  }

  private static long met(List<Weighted<NodeSelectorTerm>> preferences, Node node) {
    long weight = 0;
    for (Weighted<NodeSelectorTerm> preference : preferences) {
      weight += preference.term().matches(node) ? preference.weight() : 0;
    }
    return weight;
  }
}
