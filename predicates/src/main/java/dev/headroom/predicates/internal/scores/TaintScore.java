package dev.headroom.predicates.internal.scores;

import dev.headroom.core.Node;
import dev.headroom.core.Pod;
import dev.headroom.core.Taint;
import dev.headroom.core.Toleration;
import dev.headroom.predicates.NodeScorer;
import dev.headroom.predicates.internal.Scorer;
import dev.headroom.predicates.internal.Scoring;
import dev.headroom.snapshot.ClusterView;
import dev.headroom.snapshot.internal.DeltaState;
import dev.headroom.snapshot.internal.NodeState;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;

/** Prefers the nodes with the fewest {@code PreferNoSchedule} taints that the pod minds. */
final class TaintScore implements Scoring {
  @Override
  public Scorer preScore(Pod pod, ClusterView cluster) {
    return new Tolerance(pod.spec().tolerations());
  }

  private record Tolerance(List<Toleration> tolerations) implements Scorer, Predicate<Node> {
    private long minded(Node node) {
      long count = 0;
      for (Taint taint : node.taints()) {
        if (taint.effect() == Taint.Effect.PREFER_NO_SCHEDULE
            && !taint.isToleratedBy(tolerations)) {
          count++;
        }
      }
      return count;
    }

    @Override
    public long[] scores(List<NodeState> feasible) {
      long[] scores =
          DefaultScores.scaleToHighest(Scorer.each(feasible, node -> minded(node.node())));
      Arrays.setAll(scores, i -> NodeScorer.MAX_SCORE - scores[i]);
      return scores;
    }

    @Override
    public boolean test(Node node) {
      return minded(node) == 0;
    }

    @Override
    public boolean isUniform(DeltaState cluster) {
      return cluster.rejectedBy(this).isEmpty();
    }
  }
}
