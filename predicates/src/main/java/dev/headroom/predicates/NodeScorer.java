package dev.headroom.predicates;

import dev.headroom.snapshot.NodeInfo;

/** Scores nodes for one pod. It is used by one thread, and holds whatever PreScore worked out. */
@FunctionalInterface
public interface NodeScorer {
  /** The best score that one plugin can give, before its weight. The worst is 0. */
  long MAX_SCORE = 100;

  /** Returns a node's score, on any scale that {@link #normalize} understands. */
  long score(NodeInfo node);

  /**
   * Rewrites the feasible nodes' scores, given in their order, to lie between 0 and {@value
   * #MAX_SCORE}. By default they must do so already.
   */
  default void normalize(long[] scores) {}
}
