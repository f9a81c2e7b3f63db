package dev.headroom.kubernetes.internal.pools;

import dev.headroom.core.Labels;
import dev.headroom.core.Node;
import dev.headroom.core.NodePool;
import dev.headroom.core.Resources;

/**
 * A kind of machine.
 *
 * @param allocatable what it offers to pods with its provider's default settings
 */
record InstanceType(String name, Labels labels, Resources allocatable) {
  /** Returns this type with no more of each resource than some amounts have. */
  InstanceType atMost(Resources most) {
    return new InstanceType(name, labels, allocatable.minus(allocatable.minus(most)));
  }

  /** Returns its number of CPUs. */
  long cpus() {
    Node node = Node.builder(name).labels(labels).allocatable(allocatable).build();
    return NodePool.usageOf(node, Resources.CPU) / 1000;
  }
}
