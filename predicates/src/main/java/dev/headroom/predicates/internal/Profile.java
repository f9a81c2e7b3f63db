package dev.headroom.predicates.internal;

import dev.headroom.core.Pod;
import dev.headroom.predicates.CountingPlugin;
import dev.headroom.predicates.PreFilterPlugin;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.snapshot.ClusterSnapshot;
import dev.headroom.snapshot.internal.Indexes;
import java.util.List;

/** The filter plugins of one scheduler, in their order. Immutable. */
public final class Profile {
  private final List<PreFilterPlugin> filters;
  private final boolean opaque;

  public Profile(List<PreFilterPlugin> filters) {
    this.filters = List.copyOf(filters);
    this.opaque =
        !filters.stream()
            .allMatch(plugin -> plugin instanceof NativePlugin || plugin instanceof CountingPlugin);
  }

  public static Profile of(PredicateChecker checker) {
    return checker.unwrap(Profile.class).orElseThrow();
  }

  /**
   * Runs PreFilter. Earlier checks on the snapshot may be {@linkplain PodCheck#isCurrent stale}
   * afterwards.
   */
  public PodCheck prepare(ClusterSnapshot snapshot, Pod pod) {
    Indexes cluster = Indexes.of(snapshot);
    cluster.trim();
    return new PodCheck(filters, opaque, snapshot, cluster, pod);
  }

  /** Returns whether pods must agree in all labels and annotations to be sure to schedule alike. */
  public boolean readsPodMetadata() {
    return filters.stream()
        .anyMatch(plugin -> !(plugin instanceof NativePlugin own) || own.readsPodMetadata());
  }
}
