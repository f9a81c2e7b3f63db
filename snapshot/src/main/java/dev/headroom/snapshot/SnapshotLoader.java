package dev.headroom.snapshot;

import dev.headroom.core.Cluster;
import dev.headroom.core.Node;
import dev.headroom.core.Pod;
import dev.headroom.snapshot.internal.index.Assumptions;
import java.util.ArrayList;
import java.util.List;

/** Fills an empty snapshot. */
final class SnapshotLoader {
  private SnapshotLoader() {}

  static <S extends ClusterSnapshot> S load(S snapshot, Cluster cluster) {
    snapshot.setObjects(cluster.objects());
    for (Node node : cluster.nodes()) {
      snapshot.addNode(node);
    }
    // Devices are chosen for these once all that the claims record are in use.
    List<Pod> last = new ArrayList<>();
    for (Pod pod : cluster.pods()) {
      NodeInfo node = pod.isPending() ? null : snapshot.node(pod.nodeName()).orElse(null);
      if (pod.isPending() && !pod.status().nominatedNode().isEmpty()) {
        snapshot.nominate(pod);
      } else if (node != null && Assumptions.lacksDevices(pod, node.node(), cluster.objects())) {
        last.add(pod);
      } else if (node != null) {
        snapshot.forceAddPod(pod, pod.nodeName());
      }
    }
    last.forEach(pod -> snapshot.forceAddPod(pod, pod.nodeName()));
    return snapshot;
  }
}
