package dev.headroom.predicates.internal;

import dev.headroom.core.Pod;
import dev.headroom.predicates.NodeScorer;
import dev.headroom.predicates.PreScorePlugin;
import dev.headroom.snapshot.ClusterView;
import dev.headroom.snapshot.internal.NodeState;
import java.util.List;

/** An embedder's score plugin, held to the range of scores. */
record ForeignScoring(PreScorePlugin plugin) implements Scoring {
  @Override
  public Scorer preScore(Pod pod, ClusterView cluster) {
    return feasible ->
        plugin
            .preScore(pod, cluster, List.copyOf(feasible))
            .map(scorer -> scores(scorer, feasible))
            .orElse(null);
  }

  private long[] scores(NodeScorer scorer, List<NodeState> feasible) {
    long[] scores = Scorer.each(feasible, scorer::score);
    scorer.normalize(scores);
    for (int i = 0; i < scores.length; i++) {
      if (scores[i] < 0 || scores[i] > NodeScorer.MAX_SCORE) {
        throw new IllegalStateException(
            plugin.name()
                + " gave node "
                + feasible.get(i).name()
                + " the score "
                + scores[i]
                + "; after normalize, scores must be from 0 to "
                + NodeScorer.MAX_SCORE);
      }
    }
    return scores;
  }
}
