package dev.headroom.predicates.internal.plugins.taints;

import dev.headroom.core.Labels;
import dev.headroom.core.Node;
import dev.headroom.core.Pod;
import dev.headroom.core.Taint;
import dev.headroom.core.Toleration;
import dev.headroom.predicates.NodeScorer;
import dev.headroom.predicates.internal.contract.IncrementalPlugin;
import dev.headroom.predicates.internal.contract.NodeConstraint;
import dev.headroom.predicates.internal.contract.Scorer;
import dev.headroom.snapshot.internal.index.Indexes;
import dev.headroom.snapshot.internal.index.NodeScope;
import dev.headroom.snapshot.internal.nodes.NodeState;
import dev.headroom.snapshot.internal.state.DeltaState;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;

/**
 * Keeps pods off nodes with a NoSchedule or NoExecute taint that they do not tolerate, and prefers
 * those with the fewest PreferNoSchedule ones. Mirrors kube-scheduler's {@code
 * plugins/tainttoleration}.
 */
public final class TaintToleration extends IncrementalPlugin {
  public TaintToleration() {
    super("TaintToleration", true, 3);
  }

  @Override
  public void preFilter(Pod pod, Indexes cluster, Decision decision) {
    NodeScope tolerated = new NodeScope(Labels.NONE, null, pod.spec().tolerations(), List.of());
    decision.require(new NodeConstraint(tolerated, "node(s) had untolerated taint(s)", cluster));
  }

  @Override
  public Scorer preScore(Pod pod, Indexes cluster) {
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
      long[] scores = Scorer.scaleToHighest(Scorer.each(feasible, node -> minded(node.node())));
      Arrays.setAll(scores, i -> NodeScorer.MAX_SCORE - scores[i]);
      return scores;
    }

    @Override
    public List<ToIntFunction<NodeState>> cohorts(DeltaState cluster) {
      return List.of(node -> (int) minded(node.node()));
    }

    @Override
    public boolean test(Node node) {
      return minded(node) == 0;
    }

    @Override
    public Predicate<Node> tiesAmong() {
      return this;
    }
  }
}
