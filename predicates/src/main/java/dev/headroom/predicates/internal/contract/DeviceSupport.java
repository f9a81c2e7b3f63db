package dev.headroom.predicates.internal.contract;

import dev.headroom.core.ClusterObjects;
import dev.headroom.core.DeviceClass;
import dev.headroom.core.Pod;
import dev.headroom.snapshot.internal.index.Indexes;
import dev.headroom.snapshot.internal.nodes.NodeState;
import java.util.OptionalDouble;
import java.util.ServiceLoader;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What the devices module does for the plugins, apart so that its CEL library is optional.
 * Thread-safe.
 */
public interface DeviceSupport {
  /** A node's devices of one class. */
  record Count(int all, int inUse) {}

  /**
   * Returns null without the module. The first call loads it, so ask only where there are devices.
   */
  static @Nullable DeviceSupport find() {
    final class Provider {
      static final @Nullable DeviceSupport FOUND =
          ServiceLoader.load(DeviceSupport.class, DeviceSupport.class.getClassLoader())
              .findFirst()
              .orElse(null);
    }
    return Provider.FOUND;
  }

  /** Returns whether devices stand in for a resource on the nodes that have none allocatable. */
  static boolean serves(String resource, ClusterObjects objects) {
    return resource.indexOf('/') >= 0
        && DeviceClass.serving(resource, objects) != null
        && find() != null;
  }

  void preFilter(Pod pod, Indexes cluster, IncrementalPlugin.Decision decision);

  @Nullable Scorer preScore(Pod pod, Indexes cluster);

  Function<NodeState, Count> counter(DeviceClass deviceClass, Indexes cluster);

  /** Returns the share in use of the fullest of a node's own pools, if it has one. */
  OptionalDouble utilization(NodeState node, Indexes cluster);
}
