package dev.headroom.predicates.internal.contract;

import dev.headroom.core.Node;
import dev.headroom.snapshot.internal.nodes.NodeState;
import dev.headroom.snapshot.internal.state.DeltaState;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** One plugin's scoring of one pod. */
public interface Scorer {
  /** Returns the normalised scores of the feasible nodes, or null to skip the pod after all. */
  long @Nullable [] scores(List<NodeState> feasible);

  /**
   * Scores one node of each {@linkplain #cohorts cohort} as if all its feasible nodes were listed.
   *
   * @param sizes how many feasible nodes each stands for
   */
  default long @Nullable [] scores(List<NodeState> samples, int[] sizes) {
    return scores(samples);
  }

  /**
   * Returns numberings of the nodes, such that nodes which agree in all of them score the same; or
   * null. The scorer must then stay right while copies of the pod are placed, and a copy may change
   * the numbers of its own node only.
   */
  default @Nullable List<ToIntFunction<NodeState>> cohorts(DeltaState cluster) {
    return null;
  }

  /** Returns a test with value equality, if all the nodes that pass it get the same score. */
  default @Nullable Predicate<Node> tiesAmong() {
    return null;
  }

  /** Returns the function behind a {@linkplain #local(ToLongFunction) local} scorer. */
  default @Nullable ToLongFunction<NodeState> local() {
    return null;
  }

  /**
   * Returns a scorer whose scores need no normalising, and are kept until their node changes. Of a
   * simulated node it may read the pods, annotations and resources, but not the name or labels.
   */
  static Scorer local(ToLongFunction<NodeState> score) {
    return new Scorer() {
      @Override
      public long[] scores(List<NodeState> feasible) {
        return each(feasible, score);
      }

      @Override
      public ToLongFunction<NodeState> local() {
        return score;
      }
    };
  }

  /** Returns what a function gives for each node. */
  static long[] each(List<NodeState> nodes, ToLongFunction<NodeState> score) {
    long[] scores = new long[nodes.size()];
    for (int i = 0; i < scores.length; i++) {
      scores[i] = score.applyAsLong(nodes.get(i));
    }
    return scores;
  }

  /** Scales scores so that the highest becomes the best possible. Zeros stay. */
  static long[] scaleToHighest(long[] scores) {
    long highest = Arrays.stream(scores).max().orElse(0);
    if (highest > 0) {
      Arrays.setAll(scores, i -> Amounts.percent(scores[i], highest));
    }
    return scores;
  }
}
