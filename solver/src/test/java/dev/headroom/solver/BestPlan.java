package dev.headroom.solver;

import dev.headroom.core.Cluster;
import dev.headroom.core.NodeGroup;
import dev.headroom.core.Pod;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.snapshot.ClusterSnapshot;
import dev.headroom.snapshot.DeltaClusterSnapshot;
import dev.headroom.snapshot.Fork;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.ToDoubleFunction;

/**
 * The best scale-up for a few pods, found by trying every set of new nodes and, through the real
 * filters, every order of placements.
 */
final class BestPlan {
  private final ClusterSnapshot snapshot;
  private final List<NodeGroup> groups;
  private final List<Pod> pods;
  private final Set<List<String>> deadEnds = new HashSet<>();

  BestPlan(Cluster cluster, List<NodeGroup> groups, List<Pod> pods) {
    this.snapshot = DeltaClusterSnapshot.of(cluster);
    this.groups = groups;
    this.pods = pods;
  }

  /** Returns the least total weight of new nodes that take all the pods, up to a known plan's. */
  double optimum(ToDoubleFunction<NodeGroup> weight, double known) {
    return grow(0, 0, weight, known + 1e-9);
  }

  private double grow(int index, double spent, ToDoubleFunction<NodeGroup> weight, double most) {
    if (index == groups.size()) {
      deadEnds.clear();
      return places(new ArrayList<>(Collections.nCopies(pods.size(), "")))
          ? spent
          : Double.POSITIVE_INFINITY;
    }
    NodeGroup group = groups.get(index);
    double best = Double.POSITIVE_INFINITY;
    try (Fork unused = snapshot.openFork()) {
      for (int count = 0; count <= Math.min(group.maxSize(), pods.size()); count++) {
        double total = spent + count * weight.applyAsDouble(group);
        if (total <= Math.min(best, most)) {
          best = Math.min(best, grow(index + 1, total, weight, Math.min(best, most)));
        }
        snapshot.addNode(group.template().named(group.name() + "-" + count));
      }
    }
    return best;
  }

  private boolean places(List<String> nodeOfPod) {
    if (!nodeOfPod.contains("")) {
      return true;
    }
    if (!deadEnds.add(List.copyOf(nodeOfPod))) {
      return false;
    }
    Set<List<Object>> tried = new HashSet<>();
    for (int i = 0; i < pods.size(); i++) {
      Pod pod = pods.get(i);
      if (nodeOfPod.get(i).isEmpty()
          && tried.add(List.of(pod.spec(), pod.labels(), pod.namespace()))) {
        for (String node : PredicateChecker.standard().explain(snapshot, pod).feasibleNodes()) {
          try (Fork unused = snapshot.openFork()) {
            snapshot.forceAddPod(pod, node);
            nodeOfPod.set(i, node);
            if (places(nodeOfPod)) {
              return true;
            }
            nodeOfPod.set(i, "");
          }
        }
      }
    }
    return false;
  }
}
