package dev.headroom.predicates.internal.framework;

import dev.headroom.predicates.internal.contract.IncrementalPlugin;
import dev.headroom.predicates.internal.plugins.devices.DynamicResources;
import dev.headroom.predicates.internal.plugins.features.NodeDeclaredFeatures;
import dev.headroom.predicates.internal.plugins.images.ImageLocality;
import dev.headroom.predicates.internal.plugins.loadaware.LoadAwareScheduling;
import dev.headroom.predicates.internal.plugins.nodeaffinity.NodeAffinity;
import dev.headroom.predicates.internal.plugins.nodeaffinity.NodeName;
import dev.headroom.predicates.internal.plugins.podaffinity.InterPodAffinity;
import dev.headroom.predicates.internal.plugins.ports.NodePorts;
import dev.headroom.predicates.internal.plugins.resources.NodeResourcesBalancedAllocation;
import dev.headroom.predicates.internal.plugins.resources.NodeResourcesFit;
import dev.headroom.predicates.internal.plugins.spread.PodTopologySpread;
import dev.headroom.predicates.internal.plugins.taints.NodeUnschedulable;
import dev.headroom.predicates.internal.plugins.taints.TaintToleration;
import dev.headroom.predicates.internal.plugins.volumes.NodeVolumeLimits;
import dev.headroom.predicates.internal.plugins.volumes.VolumeBinding;
import dev.headroom.predicates.internal.plugins.volumes.VolumeRestrictions;
import dev.headroom.predicates.internal.plugins.volumes.VolumeZone;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** The built-in plugins, in kube-scheduler's order, which decides whose reasons are given. */
final class PluginRegistry {
  private PluginRegistry() {}

  static List<IncrementalPlugin> create(PluginArgs args) {
    return Stream.of(
            new NodeUnschedulable(),
            new NodeName(),
            new TaintToleration(),
            new NodeAffinity(args.addedAffinity, args.addedPreferences),
            new NodePorts(),
            new NodeResourcesFit(
                args.ignoredResources, args.ignoredResourceGroups, args.scoringStrategy),
            new VolumeRestrictions(),
            new NodeVolumeLimits(),
            new VolumeBinding(args.storageShape),
            new VolumeZone(),
            new PodTopologySpread(args.defaultConstraints),
            new InterPodAffinity(
                args.hardPodAffinityWeight, args.ignorePreferredTermsOfExistingPods),
            new DynamicResources(),
            new NodeResourcesBalancedAllocation(args.balancedResources),
            new ImageLocality(),
            new NodeDeclaredFeatures(),
            args.load == null ? null : new LoadAwareScheduling(args.load))
        .filter(Objects::nonNull)
        .toList();
  }
}
