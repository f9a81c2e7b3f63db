package dev.headroom.snapshot.internal.plugin;

import dev.headroom.core.Pod;
import dev.headroom.snapshot.SnapshotIndex;
import dev.headroom.snapshot.internal.index.ClusterIndex;
import dev.headroom.snapshot.internal.nodes.NodeState;
import org.jspecify.annotations.Nullable;

/**
 * Holds a plugin's index among the snapshot's own. An exception in the middle of a change would
 * leave the snapshot half changed, so it is kept until the index is next read.
 */
public final class PluginIndex<T extends SnapshotIndex> implements ClusterIndex {
  public record Of<T extends SnapshotIndex>(SnapshotIndex.Key<T> key)
      implements Key<PluginIndex<T>> {
    @Override
    public PluginIndex<T> create() {
      return new PluginIndex<>(key.create());
    }
  }

  private final T index;
  private @Nullable RuntimeException failure;

  private PluginIndex(T index) {
    this.index = index;
  }

  /** Returns the index, or throws what it has thrown. */
  public T get() {
    if (failure != null) {
      throw failure;
    }
    return index;
  }

  @Override
  public boolean isBroken() {
    return failure != null;
  }

  @Override
  public void nodeChanged(NodeState node, int sign) {
    try {
      index.nodeChanged(node.node(), sign);
    } catch (RuntimeException e) {
      failure = failure == null ? e : failure;
    }
  }

  @Override
  public void podsChanged(NodeState node, Pod pod, int count) {
    try {
      index.podsChanged(node.node(), pod, count);
    } catch (RuntimeException e) {
      failure = failure == null ? e : failure;
    }
  }
}
