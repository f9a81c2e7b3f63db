package dev.headroom.predicates.internal;

import dev.headroom.core.ClusterObjects;
import dev.headroom.core.Pod;
import dev.headroom.predicates.PreFilterPlugin;
import dev.headroom.predicates.PreFilterResult;
import dev.headroom.snapshot.ClusterView;
import dev.headroom.snapshot.internal.Indexes;
import java.util.List;

/**
 * A built-in plugin. Its filters are {@link Rule}s, and its PreFilter reads only the pod's shape,
 * so one run of it serves a whole group of pods.
 */
public abstract class NativePlugin implements PreFilterPlugin {
  private final String name;

  protected NativePlugin(String name) {
    this.name = name;
  }

  @Override
  public final String name() {
    return name;
  }

  @Override
  public final PreFilterResult preFilter(Pod pod, ClusterView cluster) {
    return preFilter(pod, Indexes.of(cluster));
  }

  public abstract PreFilterResult preFilter(Pod pod, Indexes cluster);

  /**
   * Returns whether it reads a pod's labels or annotations other than through the pods' own
   * selectors.
   */
  public boolean readsPodMetadata() {
    return false;
  }

  /** Returns whether it has a {@link #distinction}. */
  public boolean distinguishesPods() {
    return false;
  }

  /** Returns all that it reads of a pod beyond its shape, with value equality. */
  public Object distinction(Pod pod, ClusterObjects objects) {
    return List.of();
  }

  /** Returns a sentence for each thing that it misses in a cluster. */
  public List<String> warnings(ClusterView cluster) {
    return List.of();
  }
}
