package dev.headroom.snapshot;

import dev.headroom.core.ClusterObjects;
import dev.headroom.core.Pod;
import java.util.List;
import java.util.Optional;

/**
 * The read-only side of a {@link ClusterSnapshot}, as plugins see it. It follows the snapshot's
 * changes, and belongs to the snapshot's thread. Not for others to implement.
 */
public interface ClusterView {
  /** Returns the nodes in the order in which they were added, as a new list. O(nodes). */
  List<NodeInfo> nodes();

  /** Finds a node. O(1). */
  Optional<NodeInfo> node(String name);

  /** Returns the number of nodes. O(1). */
  int nodeCount();

  /** Returns the pending pods for which preemption is making room. O(1). */
  List<Pod> nominatedPods();

  /** Returns everything in the cluster but nodes and pods. O(1). */
  ClusterObjects objects();

  /** Returns the storage behind this view, if it is of a type. Not API: it may change or go. */
  <T> Optional<T> unwrap(Class<T> type);
}
