package dev.headroom.snapshot.internal.index;

import dev.headroom.core.Pod;
import dev.headroom.snapshot.internal.nodes.NodeState;
import dev.headroom.snapshot.internal.nodes.PodRun;

/**
 * State derived from a cluster. It hears of a change and of its undoing alike, so it follows forks
 * without knowing of them. A node comes before its pods, whether it is added or removed; an updated
 * node is removed and then added.
 */
public interface ClusterIndex {
  /** Names an index by value equality, and makes an empty one. */
  interface Key<T extends ClusterIndex> {
    T create();
  }

  /** The sign is 1 for a node that comes, and -1 for one that goes. */
  void nodeChanged(NodeState node, int sign);

  /** The pod stands for {@code count} like it, which is negative if they go. */
  default void podsChanged(NodeState node, Pod pod, int count) {}

  /** Override this in its place to see what the placing of the pods has assumed. */
  default void runChanged(NodeState node, PodRun run, int sign) {
    podsChanged(node, run.pod(), sign * run.count());
  }

  /** Returns false to spare every placement the call of {@link #podsChanged}. */
  default boolean followsPods() {
    return true;
  }

  /** Returns whether it has missed a change, and must be built again before its next use. */
  default boolean isBroken() {
    return false;
  }
}
