package dev.headroom.estimator.scaledown;

import dev.headroom.core.Pod;
import dev.headroom.estimator.Placement;
import dev.headroom.estimator.internal.Simulation;
import dev.headroom.snapshot.Fork;
import dev.headroom.snapshot.internal.NodeState;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * The pending pods that fit now, held on nodes so that drained pods cannot take their room.
 *
 * <p>They will really be scheduled after the moves, not before. That matters only under spread and
 * affinity, where a drain is {@linkplain #lift checked again} in the real order.
 */
final class Reservations {
  private final Simulation simulation;
  private final List<Placement> held = new ArrayList<>();
  private boolean orderMatters;

  Reservations(Simulation simulation, List<Pod> pending, Destinations destinations) {
    this.simulation = simulation;
    List<Pod> waiting = new ArrayList<>(pending);
    waiting.removeIf(
        pod ->
            !pod.status().nominatedNode().isEmpty()
                || simulation.snapshot().nodeOf(pod.namespace(), pod.name()).isPresent());
    waiting.sort(Comparator.comparingInt((Pod pod) -> pod.spec().priority()).reversed());
    for (Pod pod : waiting) {
      String node;
      // Placed for a moment only, to be added again under its name so that it can be lifted.
      try (Fork unused = simulation.snapshot().openFork()) {
        node = destinations.place(pod, NodeState.NO_SLOT);
      }
      if (node != null) {
        orderMatters |= simulation.prepare(pod).dependsOnOtherNodes();
        simulation.snapshot().forceAddPod(pod, node);
        held.add(new Placement(pod, node));
      }
    }
    destinations.committed();
  }

  List<Placement> held() {
    return held;
  }

  boolean orderMattersFor(List<Pod> moving) {
    return !held.isEmpty()
        && (orderMatters
            || moving.stream()
                .anyMatch(pod -> simulation.prepare(pod.replacement()).dependsOnOtherNodes()));
  }

  /** Takes the pods off their nodes; {@link Drain#replay} of {@link #held} puts them back. */
  void lift() {
    for (Placement placement : held) {
      simulation.snapshot().removePod(placement.pod().namespace(), placement.pod().name());
    }
  }
}
