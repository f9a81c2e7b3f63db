package dev.headroom.cli.internal.explain;

import dev.headroom.core.Pod;
import dev.headroom.core.Workload;
import dev.headroom.snapshot.ClusterSnapshot;
import org.jspecify.annotations.Nullable;

/**
 * A pod to explain.
 *
 * @param snapshot the cluster in which it looks for a node
 * @param runsOn the node of the running pod that it would replace, which the snapshot lacks
 * @param workload the running workload of which it is one more replica
 */
record Asked(
    Pod pod, ClusterSnapshot snapshot, @Nullable String runsOn, @Nullable Workload workload) {
  String name() {
    return workload != null
        ? "one more replica of " + pod.id()
        : runsOn != null ? "a replacement of " + pod.id() : pod.id();
  }
}
