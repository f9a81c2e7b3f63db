package dev.headroom.snapshot.internal.index;

import dev.headroom.snapshot.internal.nodes.NodeState;
import dev.headroom.snapshot.internal.nodes.NodeTable;
import dev.headroom.snapshot.internal.nodes.PodRun;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The indexes that are built when first asked for, and then told of every change. */
public final class OnDemandIndexes {
  private static final int MAX_INDEXES = 512;

  /** Keeps small clusters from rebuilding their indexes all the time. */
  private static final int MIN_IDLE_CHANGES = 256;

  private static final class Entry {
    final ClusterIndex index;
    final long podsAtFirst;
    long lastUsed;

    Entry(ClusterIndex index, long podsAtFirst) {
      this.index = index;
      this.podsAtFirst = podsAtFirst;
    }
  }

  private final NodeTable nodes;
  private final Map<ClusterIndex.Key<?>, Entry> entries = new HashMap<>();
  private final List<ClusterIndex> followingNodes = new ArrayList<>();
  private final List<ClusterIndex> followingPods = new ArrayList<>();
  private long nodeChanges;
  private long podChanges;
  private long lastTrimmed;

  public OnDemandIndexes(NodeTable nodes) {
    this.nodes = nodes;
  }

  static <T extends ClusterIndex> T build(ClusterIndex.Key<T> key, List<NodeState> nodes) {
    T index = key.create();
    for (NodeState node : nodes) {
      index.nodeChanged(node, 1);
      for (PodRun run = node.newest(); run != null && index.followsPods(); run = run.older()) {
        index.runChanged(node, run, 1);
      }
    }
    return index;
  }

  @SuppressWarnings("unchecked") // An equal key made the index.
  public <T extends ClusterIndex> T get(ClusterIndex.Key<T> key) {
    Entry entry = entries.get(key);
    if (entry == null || entry.index.isBroken()) {
      if (entry != null) {
        remove(entry.index);
      }
      List<NodeState> all = nodes.list();
      T index = build(key, all);
      entry =
          new Entry(
              index, index.followsPods() ? all.stream().mapToLong(NodeState::podCount).sum() : 0);
      entries.put(key, entry);
      add(index);
    }
    entry.lastUsed = changesSeenBy(entry.index);
    return (T) entry.index;
  }

  public boolean has(ClusterIndex.Key<?> key) {
    return entries.containsKey(key);
  }

  private long changesSeenBy(ClusterIndex index) {
    return index.followsPods() ? nodeChanges + podChanges : nodeChanges;
  }

  public void add(ClusterIndex index) {
    followingNodes.add(index);
    if (index.followsPods()) {
      followingPods.add(index);
    }
  }

  public void remove(ClusterIndex index) {
    followingNodes.removeIf(each -> each == index);
    followingPods.removeIf(each -> each == index);
  }

  public void nodeChanged(NodeState node, int sign) {
    nodeChanges++;
    for (int i = 0; i < followingNodes.size(); i++) {
      followingNodes.get(i).nodeChanged(node, sign);
    }
  }

  public void runChanged(NodeState node, PodRun run, int sign) {
    for (int i = 0; i < followingPods.size(); i++) {
      followingPods.get(i).runChanged(node, run, sign);
    }
    podChanges += followingPods.isEmpty() ? 0 : 1;
  }

  /** Drops each index that has cost more to keep since its last use than it would to rebuild. */
  public boolean trim() {
    boolean overfull = entries.size() > MAX_INDEXES;
    if (!overfull && nodeChanges + podChanges - lastTrimmed < MIN_IDLE_CHANGES) {
      return false;
    }
    lastTrimmed = nodeChanges + podChanges;
    return entries
        .values()
        .removeIf(
            entry -> {
              boolean idle =
                  overfull
                      || changesSeenBy(entry.index) - entry.lastUsed
                          > nodes.count() + entry.podsAtFirst + MIN_IDLE_CHANGES;
              if (idle) {
                remove(entry.index);
              }
              return idle;
            });
  }
}
