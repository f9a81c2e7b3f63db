package dev.headroom.predicates.internal.plugins.resources;

import dev.headroom.core.DeviceClass;
import dev.headroom.core.PodSpec;
import dev.headroom.core.Resources;
import dev.headroom.predicates.internal.contract.Amounts;
import dev.headroom.predicates.internal.contract.DeviceSupport;
import dev.headroom.snapshot.internal.index.Indexes;
import dev.headroom.snapshot.internal.nodes.FreeAmounts;
import dev.headroom.snapshot.internal.nodes.NodeState;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * How much of one resource would be requested on a node once a pod is there.
 *
 * @param floored whether containers that ask for no CPU or memory are charged a little
 * @param devices what stands in for the resource on a node that has none allocatable, if anything
 */
record Allocation(
    String resource,
    long asked,
    FreeAmounts free,
    ScoredAmounts amounts,
    boolean floored,
    @Nullable Function<NodeState, DeviceSupport.Count> devices) {
  /** Returns those of some resources that count for a pod: an extended one only if it is asked. */
  static List<Allocation> of(
      Collection<String> resources, PodSpec spec, boolean floored, Indexes cluster) {
    Resources asked = floored ? spec.scoredRequests(false) : spec.heldRequests();
    List<Allocation> counted = new ArrayList<>(resources.size());
    for (String name : resources) {
      boolean basic = name.equals(Resources.CPU) || name.equals(Resources.MEMORY);
      if (basic || name.equals(Resources.EPHEMERAL_STORAGE) || asked.get(name) > 0) {
        counted.add(
            new Allocation(
                name,
                asked.get(name),
                cluster.free(name),
                ScoredAmounts.of(name, cluster),
                floored && basic,
                basic ? null : devicesFor(name, cluster)));
      }
    }
    return counted;
  }

  Allocation withoutPod() {
    return new Allocation(resource, 0, free, amounts, floored, devices);
  }

  private static @Nullable Function<NodeState, DeviceSupport.Count> devicesFor(
      String resource, Indexes cluster) {
    DeviceClass serving = DeviceClass.serving(resource, cluster.objects());
    DeviceSupport support = serving == null ? null : DeviceSupport.find();
    return serving == null || support == null ? null : support.counter(serving, cluster);
  }

  long allocatable(NodeState node) {
    long own = amounts.allocatable(node);
    return own == 0 && devices != null ? devices.apply(node).all() : own;
  }

  /** Returns the amount requested, up to what is allocatable. */
  long requested(NodeState node, long allocatable) {
    if (devices != null && amounts.allocatable(node) == 0) {
      return Math.min(allocatable, Amounts.sum(devices.apply(node).inUse(), asked));
    }
    long present = floored ? amounts.floored(node) : allocatable - free.on(node);
    return Math.min(allocatable, Amounts.sum(present, asked));
  }
}
