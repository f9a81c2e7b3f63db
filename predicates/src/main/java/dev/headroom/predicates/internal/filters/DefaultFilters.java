package dev.headroom.predicates.internal.filters;

import dev.headroom.predicates.PreFilterPlugin;
import dev.headroom.predicates.internal.PluginArgs;
import java.util.List;

/**
 * The filters of kube-scheduler's default profile, in its order, which decides whose reasons are
 * given.
 */
public final class DefaultFilters {
  private DefaultFilters() {}

  public static List<PreFilterPlugin> all(PluginArgs args) {
    return List.of(
        new NodeUnschedulable(),
        new NodeName(),
        new TaintToleration(),
        new NodeAffinity(args.addedAffinity),
        new NodePorts(),
        new NodeResourcesFit(args.ignoredResources, args.ignoredResourceGroups),
        new VolumeRestrictions(),
        new NodeVolumeLimits(),
        new VolumeBinding(),
        new VolumeZone(),
        new PodTopologySpread(args.defaultConstraints),
        new InterPodAffinity());
  }
}
