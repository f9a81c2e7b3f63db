package dev.headroom.predicates.internal.filters;

import dev.headroom.predicates.PreFilterPlugin;
import java.util.List;

/**
 * The filters of kube-scheduler's default profile, in its order, which decides whose reasons are
 * given.
 */
public final class DefaultFilters {
  private DefaultFilters() {}

  public static List<PreFilterPlugin> all() {
    return List.of(
        new NodeUnschedulable(),
        new NodeName(),
        new TaintToleration(),
        new NodeAffinity(),
        new NodePorts(),
        new NodeResourcesFit(),
        new VolumeRestrictions(),
        new NodeVolumeLimits(),
        new VolumeBinding(),
        new VolumeZone(),
        new PodTopologySpread(),
        new InterPodAffinity());
  }
}
