package dev.headroom.devices.internal;

import dev.headroom.core.DeviceClass;
import dev.headroom.core.Features;
import dev.headroom.core.Pod;
import dev.headroom.devices.internal.allocation.ClaimConstraint;
import dev.headroom.devices.internal.allocation.ClassDevices;
import dev.headroom.devices.internal.allocation.PodDevices;
import dev.headroom.devices.internal.pools.DeviceUsage;
import dev.headroom.predicates.internal.contract.DeviceSupport;
import dev.headroom.predicates.internal.contract.IncrementalPlugin;
import dev.headroom.predicates.internal.contract.Scorer;
import dev.headroom.snapshot.internal.index.DeviceReserver;
import dev.headroom.snapshot.internal.index.Indexes;
import dev.headroom.snapshot.internal.nodes.Assumption;
import dev.headroom.snapshot.internal.nodes.NodeState;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Allocates devices for the engine, which finds this class as a service. Mirrors kube-scheduler's
 * {@code plugins/dynamicresources/dynamicresources.go}. Stateless.
 */
public final class DynamicResourceAllocation implements DeviceSupport, DeviceReserver {
  private static final int SCORED_SINCE = 35;

  // CEL's jars share packages, so even beside the module path they are on the class path.
  static {
    Class<?> self = DynamicResourceAllocation.class;
    self.getModule().addReads(self.getClassLoader().getUnnamedModule());
  }

  @Override
  public void preFilter(Pod pod, Indexes cluster, IncrementalPlugin.Decision decision) {
    PodDevices devices = new PodDevices(pod, false, cluster);
    String refusal = devices.refusal();
    if (refusal != null) {
      decision.refuse(refusal);
      return;
    }
    ClaimConstraint constraint = new ClaimConstraint(devices);
    if (constraint.mayFail()) {
      // An error on any node that gets as far as this filter ends the attempt on all.
      decision.readsAnything();
      Optional<String> error =
          cluster
              .firstNode(node -> decision.passesSoFar(node) && constraint.error(node) != null)
              .map(constraint::error);
      if (error.isPresent()) {
        decision.refuse(error.get());
        return;
      }
    }
    decision.require(constraint);
  }

  @Override
  public @Nullable Scorer preScore(Pod pod, Indexes cluster) {
    if (Features.of(cluster.objects()).minor() < SCORED_SINCE) {
      return null;
    }
    PodDevices devices = new PodDevices(pod, false, cluster);
    return devices.hasPreferences()
        ? feasible -> Scorer.scaleToHighest(Scorer.each(feasible, devices::score))
        : null;
  }

  @Override
  public Assumption reserve(Pod pod, int count, boolean bound, NodeState node, Indexes cluster) {
    return new PodDevices(pod, bound, cluster).reserve(node, count);
  }

  @Override
  public Function<NodeState, Count> counter(DeviceClass deviceClass, Indexes cluster) {
    return new ClassDevices(deviceClass, cluster)::count;
  }

  @Override
  public OptionalDouble utilization(NodeState node, Indexes cluster) {
    DeviceUsage usage = DeviceUsage.of(cluster);
    return usage.catalog().reachedBy(node).stream()
        .filter(span -> !span.reach().nodeName().isEmpty())
        .mapToDouble(span -> usage.of(span.pool(), node).utilization())
        .max();
  }
}
