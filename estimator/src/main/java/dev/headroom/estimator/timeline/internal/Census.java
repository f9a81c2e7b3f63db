package dev.headroom.estimator.timeline.internal;

import dev.headroom.core.Pod;
import dev.headroom.estimator.Placement;
import dev.headroom.estimator.internal.scheduling.Simulation;
import dev.headroom.snapshot.internal.nodes.NodeState;
import dev.headroom.snapshot.internal.nodes.PodRun;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A cluster's pods before anything has happened, by namespace. A pending pod's node is empty. All
 * the timelines of one question share it.
 */
public final class Census {
  private final Map<String, List<Placement>> byNamespace = new HashMap<>();

  /** The pods that are pending or terminating, and so move without being touched. */
  private final List<Pod> unsettled = new ArrayList<>();

  /** O(pods). A pending pod that the snapshot has on a node is taken as placed. */
  public Census(Simulation simulation, List<Pod> pending) {
    for (NodeState node : simulation.state().nodes()) {
      for (PodRun run = node.newest(); run != null; run = run.older()) {
        if (run.isNamed()) {
          add(run.pod(), node.name());
        }
      }
    }
    Set<String> seen = new HashSet<>();
    for (Pod pod : pending) {
      if (seen.add(pod.id()) && simulation.state().nodeOf(pod.namespace(), pod.name()) == null) {
        add(pod, "");
      }
    }
  }

  private void add(Pod pod, String node) {
    byNamespace
        .computeIfAbsent(pod.namespace(), unused -> new ArrayList<>())
        .add(new Placement(pod, node));
    if (node.isEmpty() || pod.status().terminating()) {
      unsettled.add(pod);
    }
  }

  List<Placement> of(String namespace) {
    return byNamespace.getOrDefault(namespace, List.of());
  }

  List<Pod> unsettled() {
    return unsettled;
  }
}
