package dev.headroom.snapshot;

import dev.headroom.core.Cluster;
import dev.headroom.core.Node;
import dev.headroom.core.Pod;

/** Fills an empty snapshot. */
final class SnapshotLoader {
  private SnapshotLoader() {}

  static <S extends ClusterSnapshot> S load(S snapshot, Cluster cluster) {
    snapshot.setObjects(cluster.objects());
    for (Node node : cluster.nodes()) {
      snapshot.addNode(node);
    }
    for (Pod pod : cluster.pods()) {
      if (pod.isPending()) {
        if (!pod.status().nominatedNode().isEmpty()) {
          snapshot.nominate(pod);
        }
      } else if (snapshot.node(pod.nodeName()).isPresent()) {
        snapshot.forceAddPod(pod, pod.nodeName());
      }
    }
    return snapshot;
  }
}
