package dev.headroom.benchmarks;

import dev.headroom.core.Node;
import dev.headroom.core.Pod;
import dev.headroom.core.Resources;
import dev.headroom.estimator.Placement;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.reference.NaiveReference;
import dev.headroom.snapshot.ClusterSnapshot;
import dev.headroom.snapshot.NodeInfo;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Checks a benchmark's answer, outside the timing, so that a fast wrong one fails the run. */
final class Answers {
  private Answers() {}

  static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw new IllegalStateException(otherwise);
    }
  }

  static void requireEqual(long actual, long expected, String what) {
    require(actual == expected, what + " is " + actual + ", not " + expected);
  }

  /**
   * Requires that all of some pods are placed, and that each placement passes the filters in turn.
   */
  static void requireValid(
      ClusterSnapshot snapshot, int podCount, List<Node> newNodes, List<Placement> placements) {
    requireEqual(placements.size(), podCount, "the number of pods placed");
    Optional<String> refused =
        new NaiveReference(PredicateChecker.standard())
            .firstRefused(
                snapshot,
                newNodes,
                node -> List.of(),
                placements.stream()
                    .map(each -> new NaiveReference.Binding(each.pod(), each.node()))
                    .toList());
    require(refused.isEmpty(), "the plan does not replay: " + refused);
  }

  /**
   * Returns the copies of a pod that each node has room for, by plain arithmetic on the cluster.
   */
  static Map<String, Long> room(ClusterSnapshot snapshot, Pod pod) {
    Map<String, Long> room = new HashMap<>();
    Resources requests = pod.spec().requests();
    for (NodeInfo node : snapshot.nodes()) {
      Resources free = node.node().allocatable().minus(node.requested());
      long copies = free.get(Resources.PODS) - node.podCount();
      for (String name : requests.names()) {
        copies = Math.min(copies, free.get(name) / requests.get(name));
      }
      room.put(node.name(), copies);
    }
    return room;
  }
}
