package dev.headroom.snapshot.internal.index;

import dev.headroom.core.Pod;
import dev.headroom.snapshot.internal.nodes.Assumption;
import dev.headroom.snapshot.internal.nodes.NodeState;

/** Chooses devices for pods as they are placed. The devices module provides it. Thread-safe. */
public interface DeviceReserver {
  /**
   * Returns what some like pods take on a node, as far as it can be had.
   *
   * @param bound whether the pod runs there already, so that the claims it names are settled
   */
  Assumption reserve(Pod pod, int count, boolean bound, NodeState node, Indexes cluster);
}
