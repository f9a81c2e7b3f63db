package dev.headroom.predicates.internal;

import dev.headroom.core.Pod;
import dev.headroom.predicates.PreFilterPlugin;
import dev.headroom.predicates.PreFilterResult;
import dev.headroom.snapshot.ClusterView;
import dev.headroom.snapshot.internal.Indexes;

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
}
