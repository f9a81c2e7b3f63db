package dev.headroom.predicates.internal;

import dev.headroom.snapshot.internal.DeltaState;
import dev.headroom.snapshot.internal.NodeState;
import java.util.List;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** One plugin's scoring of one pod. */
public interface Scorer {
  /** Returns the normalised scores of the feasible nodes, or null to skip the pod after all. */
  long @Nullable [] scores(List<NodeState> feasible);

  /** Returns true only if all nodes are sure to get the same score. */
  default boolean isUniform(DeltaState cluster) {
    return false;
  }

  /** Returns what a function gives for each node. */
  static long[] each(List<NodeState> nodes, ToLongFunction<NodeState> score) {
    long[] scores = new long[nodes.size()];
    for (int i = 0; i < scores.length; i++) {
      scores[i] = score.applyAsLong(nodes.get(i));
    }
    return scores;
  }
}
