package dev.headroom.predicates.internal;

import dev.headroom.snapshot.internal.NodeState;
import java.util.List;

/**
 * A scorer that needs no normalisation, and reads only one node, the pod's spec and its {@linkplain
 * Profile#distinction distinction}. Its scores can therefore be kept until the node changes.
 */
public interface LocalScorer extends Scorer {
  long score(NodeState node);

  @Override
  default long[] scores(List<NodeState> feasible) {
    return Scorer.each(feasible, this::score);
  }
}
