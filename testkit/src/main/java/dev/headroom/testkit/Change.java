package dev.headroom.testkit;

import dev.headroom.core.Cluster;
import dev.headroom.core.Node;
import dev.headroom.core.Pod;
import dev.headroom.snapshot.ClusterSnapshot;
import java.util.stream.Stream;

/**
 * One thing that happens to a cluster's nodes or pods. Immutable.
 *
 * @param description what happens, such as {@code node-2 is cordoned}
 */
public record Change(String description, Cluster before, Cluster after) {
  /** Brings a snapshot from the first state to the second, touching only what differs. O(pods²). */
  public void applyTo(ClusterSnapshot snapshot) {
    boundOnlyIn(before, after).forEach(pod -> snapshot.removePod(pod.namespace(), pod.name()));
    for (Node node : before.nodes()) {
      if (after.nodes().stream().noneMatch(other -> other.name().equals(node.name()))) {
        snapshot.removeNode(node.name());
      }
    }
    for (Node node : after.nodes()) {
      if (snapshot.node(node.name()).isEmpty()) {
        snapshot.addNode(node);
      } else if (!before.nodes().contains(node)) {
        snapshot.updateNode(node);
      }
    }
    boundOnlyIn(after, before).forEach(pod -> snapshot.forceAddPod(pod, pod.nodeName()));
  }

  private static Stream<Pod> boundOnlyIn(Cluster one, Cluster other) {
    return one.pods().stream()
        .filter(pod -> !pod.nodeName().isEmpty() && !other.pods().contains(pod));
  }

  @Override
  public String toString() {
    return description;
  }
}
