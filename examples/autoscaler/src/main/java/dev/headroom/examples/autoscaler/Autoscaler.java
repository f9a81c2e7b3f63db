package dev.headroom.examples.autoscaler;

import dev.headroom.core.Node;
import dev.headroom.core.NodeGroup;
import dev.headroom.core.Pod;
import dev.headroom.estimator.Headroom;
import dev.headroom.estimator.scaleup.ScaleUpPlan;
import dev.headroom.snapshot.NodeInfo;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Adds the cheapest nodes that pending pods need, and otherwise drains one needless node at a time.
 * It keeps no state that a restart would lose. One thread at a time.
 */
public final class Autoscaler {
  /** Cluster Autoscaler's mark, from which Headroom knows that a node's pods must move. */
  static final String LEAVING = "ToBeDeletedByClusterAutoscaler";

  private final Cloud cloud;
  private final List<NodeGroup> groups;

  /** What it has done, but the watch has yet to show. Without this it would buy a node twice. */
  private final List<Predicate<Headroom>> awaited = new ArrayList<>();

  /** Takes where nodes come from, and the groups that may grow and shrink. */
  public Autoscaler(Cloud cloud, List<NodeGroup> groups) {
    this.cloud = cloud;
    this.groups = List.copyOf(groups);
  }

  /** Takes the next step that one state of the cluster calls for. */
  public void step(Headroom cluster) {
    awaited.removeIf(effect -> effect.test(cluster));
    if (!awaited.isEmpty() || grow(cluster)) {
      return;
    }
    cluster.snapshot().nodes().stream()
        .filter(info -> isLeaving(info.node()))
        .findFirst()
        .ifPresentOrElse(this::drain, () -> shrink(cluster));
  }

  private boolean grow(Headroom cluster) {
    ScaleUpPlan plan = cluster.scaleUp(cluster.pendingPods(), groups);
    for (var planned : plan.newNodes()) {
      Node node = planned.node();
      cloud.create(node);
      awaited.add(later -> find(later, node.name()).isPresent());
    }
    return !plan.newNodes().isEmpty();
  }

  private void shrink(Headroom cluster) {
    cluster.scaleDown(groups).removable().stream()
        .map(removal -> find(cluster, removal.node()).orElseThrow())
        .filter(node -> groups.stream().anyMatch(group -> group.contains(node)))
        .findFirst()
        .ifPresent(
            node -> {
              cloud.taint(node.name(), LEAVING);
              awaited.add(
                  later -> find(later, node.name()).map(Autoscaler::isLeaving).orElse(true));
            });
  }

  private void drain(NodeInfo leaving) {
    List<Pod> left =
        leaving.pods().stream().filter(pod -> !pod.isDaemon() && !pod.isMirror()).toList();
    // A budget may refuse an eviction now, and grant it at a later step.
    left.stream().filter(pod -> !pod.status().terminating()).forEach(cloud::evict);
    if (left.isEmpty()) {
      cloud.delete(leaving.name());
      awaited.add(later -> find(later, leaving.name()).isEmpty());
    }
  }

  private static Optional<Node> find(Headroom cluster, String name) {
    return cluster.snapshot().node(name).map(NodeInfo::node);
  }

  private static boolean isLeaving(Node node) {
    return node.taints().stream().anyMatch(taint -> taint.key().equals(LEAVING));
  }
}
