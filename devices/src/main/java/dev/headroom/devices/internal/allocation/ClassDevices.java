package dev.headroom.devices.internal.allocation;

import dev.headroom.core.DeviceClaim;
import dev.headroom.core.DeviceClass;
import dev.headroom.devices.internal.pools.DeviceFilter;
import dev.headroom.devices.internal.pools.DeviceUsage;
import dev.headroom.devices.internal.pools.Pool;
import dev.headroom.devices.internal.pools.PoolUse;
import dev.headroom.devices.internal.pools.Span;
import dev.headroom.predicates.internal.contract.DeviceSupport;
import dev.headroom.snapshot.internal.index.Indexes;
import dev.headroom.snapshot.internal.nodes.NodeState;

/** Counts the devices of one class on a node. Each count looks the live usage up. */
public final class ClassDevices {
  /** Stands for the claims that a shareable device can serve. */
  private static final long PLENTY = 1L << 24;

  private final DeviceClass deviceClass;
  private final Indexes cluster;

  public ClassDevices(DeviceClass deviceClass, Indexes cluster) {
    this.deviceClass = deviceClass;
    this.cluster = cluster;
  }

  public DeviceSupport.Count count(NodeState node) {
    return new DeviceSupport.Count(
        (int) sum(node, (pool, use, index) -> 1),
        (int) sum(node, (pool, use, index) -> use.isInUse(index) ? 1 : 0));
  }

  /** Bounds the devices that more pods can get, and what a device plugin offers in their place. */
  long free(NodeState node) {
    long free =
        sum(
            node,
            (pool, use, index) ->
                use.isHeld(index) ? 0 : pool.isShareable(pool.device(index)) ? PLENTY : 1);
    for (String resource : node.node().allocatable().names()) {
      if (deviceClass.equals(DeviceClass.serving(resource, cluster.objects()))) {
        free += Math.min(PLENTY, Math.max(0, cluster.free(resource).on(node)));
      }
    }
    return free;
  }

  private interface Measure {
    long of(Pool pool, PoolUse use, int index);
  }

  private long sum(NodeState node, Measure measure) {
    DeviceUsage usage = DeviceUsage.of(cluster);
    DeviceFilter filter =
        usage
            .catalog()
            .filter(
                deviceClass,
                DeviceClaim.of(deviceClass.name(), 1).requests().get(0).alternatives().get(0));
    long sum = 0;
    for (Span span : usage.catalog().reachedBy(node)) {
      DeviceFilter.Fits fits = filter.in(span.pool());
      for (int i = span.first(); i < span.end(); i++) {
        sum +=
            fits.of(i) == DeviceFilter.Fit.NO
                ? 0
                : measure.of(span.pool(), usage.of(span.pool(), node), i);
      }
    }
    return sum;
  }
}
