package dev.headroom.predicates.internal.framework;

import dev.headroom.core.ClusterObjects;
import dev.headroom.core.Pod;
import dev.headroom.predicates.PreFilterResult;
import dev.headroom.snapshot.ClusterView;
import dev.headroom.snapshot.NodeInfo;
import dev.headroom.snapshot.SnapshotIndex;
import dev.headroom.snapshot.internal.index.Indexes;
import dev.headroom.snapshot.internal.plugin.PluginIndex;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The cluster as a public plugin sees it. It notes a look at anything that placing changes. */
final class WatchedView implements ClusterView {
  private final Indexes cluster;
  private boolean looked;
  private final List<PluginIndex<?>> indexes = new ArrayList<>(0);

  WatchedView(Indexes cluster) {
    this.cluster = cluster;
  }

  /** Returns whether a result is a skip that no placement can change. */
  boolean isLastingSkip(PreFilterResult result) {
    return result == PreFilterResult.skip() && isUnseen();
  }

  /** Returns whether the plugin can know nothing of the nodes and pods. */
  boolean isUnseen() {
    return !looked && indexes.isEmpty();
  }

  /** Returns whether the plugin has read nodes or pods other than through an index. */
  boolean wasScanned() {
    return looked;
  }

  /** Throws what any index that the plugin has taken has thrown since. */
  void requireSoundIndexes() {
    for (int i = 0; i < indexes.size(); i++) {
      indexes.get(i).get();
    }
  }

  @Override
  public <T extends SnapshotIndex> T index(SnapshotIndex.Key<T> key) {
    PluginIndex<T> index = cluster.index(new PluginIndex.Of<>(key));
    if (!indexes.contains(index)) {
      indexes.add(index);
    }
    return index.get();
  }

  private Indexes look() {
    looked = true;
    return cluster;
  }

  @Override
  public List<NodeInfo> nodes() {
    return new ArrayList<>(look().nodes());
  }

  @Override
  public Optional<NodeInfo> node(String name) {
    return Optional.ofNullable(look().node(name));
  }

  @Override
  public int nodeCount() {
    return look().nodeCount();
  }

  @Override
  public List<Pod> nominatedPods() {
    return look().nominations().all();
  }

  @Override
  public ClusterObjects objects() {
    return cluster.objects();
  }

  @Override
  public <T> Optional<T> unwrap(Class<T> type) {
    return Optional.of(look()).filter(type::isInstance).map(type::cast);
  }
}
