package dev.headroom.snapshot;

import dev.headroom.core.ClusterObjects;
import dev.headroom.core.Pod;
import dev.headroom.snapshot.internal.index.Indexes;
import dev.headroom.snapshot.internal.plugin.PluginIndex;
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

  /**
   * Returns a plugin's own index. On a {@link DeltaClusterSnapshot} the first call builds it, in
   * O(nodes + pods), and later ones are O(1); each branch builds its own. The snapshot drops an
   * index that goes unused, so ask for it in each PreFilter, and keep it no longer than the
   * filters.
   */
  default <T extends SnapshotIndex> T index(SnapshotIndex.Key<T> key) {
    return Indexes.of(this).index(new PluginIndex.Of<>(key)).get();
  }

  /** Returns the storage behind this view, if it is of a type. Not API: it may change or go. */
  <T> Optional<T> unwrap(Class<T> type);
}
