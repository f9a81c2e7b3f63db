package dev.headroom.snapshot;

import dev.headroom.core.Node;
import dev.headroom.core.Pod;

/**
 * State that a plugin derives from a cluster. It hears of a change and of its undoing alike, so it
 * follows forks and reverts without knowing of them. Get one from {@link ClusterView#index}.
 *
 * <p>A node is told of before its pods, whether it comes or goes; an updated node goes and then
 * comes. Each index belongs to one snapshot and its thread. It is called for every placement, so
 * its methods should be O(1), and must not use the snapshot.
 */
public interface SnapshotIndex {
  /** Names an index. Equal keys share one, so keep the key in a field, or make it a record. */
  @FunctionalInterface
  interface Key<T extends SnapshotIndex> {
    /** Returns a new, empty index. */
    T create();
  }

  /** Takes a node that comes, with a sign of 1, or goes, with a sign of -1. */
  default void nodeChanged(Node node, int sign) {}

  /**
   * Takes {@code count} pods that come to a node, or go if it is negative. The one pod stands for
   * them all: they share its spec, its namespace, and its signature in each {@code RulePlugin}.
   */
  void podsChanged(Node node, Pod pod, int count);
}
