package dev.headroom.core;

import java.util.List;

/**
 * A cluster's state at one moment.
 *
 * @param pods bound, pending and finished pods alike
 * @param warnings what its reader found doubtful or could not simulate
 */
public record Cluster(
    List<Node> nodes, List<Pod> pods, ClusterObjects objects, List<String> warnings) {
  /** Copies the lists. */
  public Cluster {
    nodes = List.copyOf(nodes);
    pods = List.copyOf(pods);
    warnings = List.copyOf(warnings);
  }

  /** Returns a cluster of nodes, pods and any other objects. */
  public static Cluster of(List<Node> nodes, List<Pod> pods, ClusterObject... objects) {
    return new Cluster(nodes, pods, ClusterObjects.of(objects), List.of());
  }

  /** Returns the pods that wait for a node, in their order. O(pods). */
  public List<Pod> pendingPods() {
    return pods.stream().filter(Pod::isPending).toList();
  }
}
