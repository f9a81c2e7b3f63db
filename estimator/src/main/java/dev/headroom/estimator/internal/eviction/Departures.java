package dev.headroom.estimator.internal.eviction;

import dev.headroom.core.Node;
import dev.headroom.core.Pod;
import dev.headroom.estimator.internal.lifecycle.NodeLifecycle;
import dev.headroom.estimator.internal.scheduling.Backtracking;
import dev.headroom.estimator.internal.scheduling.NodeSource;
import dev.headroom.estimator.internal.scheduling.Scheduler;
import dev.headroom.estimator.internal.scheduling.Simulation;
import dev.headroom.snapshot.internal.nodes.NodeState;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Predicate;

/**
 * The nodes that are already leaving. Every question takes them as gone, and finds their pods a
 * place before any other.
 *
 * @param nodes as they were
 */
public record Departures(List<NodeState> nodes) {
  private static final Departures NONE = new Departures(List.of());

  /** One instance, since the snapshot keeps an index for each. */
  private static final Predicate<Node> STAYS = Predicate.not(NodeLifecycle::isDeparting);

  /** Finds them. O(1) once the snapshot has the index. */
  public static Departures in(Simulation simulation) {
    BitSet slots = simulation.state().rejectedBy(STAYS);
    return slots.isEmpty()
        ? NONE
        : new Departures(slots.stream().mapToObj(simulation::at).toList());
  }

  /** Removes them from a simulation, and returns the replacements of their pods. */
  public List<Pod> remove(Simulation simulation) {
    List<Pod> pods = new ArrayList<>();
    for (NodeState node : nodes) {
      Evictions.movable(node).forEach(pod -> pods.add(pod.replacement()));
      simulation.state().removeNode(node);
    }
    return pods;
  }

  /** Removes them, and places their pods as far as they fit. Returns the warnings. */
  public static List<String> settle(Simulation simulation) {
    Departures leaving = in(simulation);
    if (!leaving.nodes.isEmpty()) {
      List<Pod> pods = leaving.remove(simulation);
      pods.sort(Evictions.urgentFirst(leaving.nodes.get(0).node().allocatable()));
      try (Scheduler scheduler = Scheduler.firstFit(simulation, simulation.slots())) {
        new Backtracking(scheduler, NodeSource.NONE).placeMost(simulation.group(pods, List.of()));
        scheduler.commit();
      }
    }
    return leaving.warnings();
  }

  public List<String> warnings() {
    if (nodes.isEmpty()) {
      return List.of();
    }
    return List.of(
        nodes.size() == 1
            ? "node %s is being deleted, so it counts as gone and its pods need other nodes"
                .formatted(nodes.get(0))
            : "%s and %s more nodes are being deleted, so they count as gone and their pods need other nodes"
                .formatted(nodes.get(0), nodes.size() - 1));
  }
}
