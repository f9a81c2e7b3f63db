package dev.headroom.estimator.scaledown.internal;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.Pod;
import dev.headroom.estimator.Placement;
import dev.headroom.estimator.PodGroup;
import dev.headroom.estimator.internal.eviction.Evictions;
import dev.headroom.estimator.internal.lifecycle.PodLifecycle;
import dev.headroom.estimator.internal.scheduling.Backtracking;
import dev.headroom.estimator.internal.scheduling.NodePicker;
import dev.headroom.estimator.internal.scheduling.NodeSource;
import dev.headroom.estimator.internal.scheduling.PodQueue;
import dev.headroom.estimator.internal.scheduling.PodRuns;
import dev.headroom.estimator.internal.scheduling.Scheduler;
import dev.headroom.estimator.internal.scheduling.Simulation;
import dev.headroom.estimator.scaledown.ScaleDownPlan.Blocked;
import dev.headroom.estimator.scaledown.ScaleDownPlan.Cause;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The pending pods that fit now, and those of nodes that are leaving, held on nodes so that drained
 * pods cannot take their room.
 *
 * <p>They will really be scheduled after the moves, not before. That matters where they share a
 * node with a pod that moves, or under spread, affinity and static volumes; such a drain is
 * {@linkplain #lift checked again} in the real order.
 */
public final class Reservations {
  private final Simulation simulation;
  private final Set<Pod> displaced;
  private final PodRuns<String> held;
  private final List<PodGroup> left;
  private final Set<String> nodes = new HashSet<>();
  private final boolean orderMatters;

  public Reservations(
      Simulation simulation, List<Pod> displaced, List<Pod> pending, NodePicker destinations) {
    this.simulation = simulation;
    this.displaced = new HashSet<>(displaced);
    List<Pod> waiting = new ArrayList<>(pending);
    waiting.removeIf(
        pod ->
            PodLifecycle.isGated(pod)
                || !pod.status().nominatedNode().isEmpty()
                || simulation.snapshot().nodeOf(pod.namespace(), pod.name()).isPresent());
    // A daemon pod keeps its room while its node stays, and is no reason for it to stay.
    try (Scheduler scheduler =
        new Scheduler(simulation, () -> destinations, NodePicker.EVERY_SLOT)) {
      scheduler.place(
          PodQueue.ofEach(waiting.stream().filter(PodLifecycle::isDaemon).toList()),
          NodeSource.NONE);
      scheduler.commit();
    }
    waiting.removeIf(PodLifecycle::isDaemon);
    waiting.addAll(0, displaced);
    waiting.sort(Comparator.comparingInt((Pod pod) -> pod.spec().priority()).reversed());
    try (Scheduler scheduler =
        new Scheduler(simulation, () -> destinations, NodePicker.EVERY_SLOT)) {
      left = new Backtracking(scheduler, NodeSource.NONE).placeMost(PodQueue.eachAlone(waiting));
      held = scheduler.placements();
      held.slices().forEach(slice -> nodes.add(slice.tag()));
      orderMatters = scheduler.readOtherNodes();
      scheduler.commit();
    }
  }

  /** Returns the nodes that pending pods are nominated to. */
  public static List<Blocked> nominations(Simulation simulation) {
    return simulation.snapshot().nominatedPods().stream()
        .map(
            pod ->
                new Blocked(
                    pod.status().nominatedNode(),
                    Cause.PENDING_POD,
                    "pending pod " + pod.id() + " is nominated to it"))
        .toList();
  }

  /** Returns the node of each pod that is held. */
  public List<Blocked> blocked() {
    return held.expand(
        (pod, node) -> {
          String whose =
              displaced.contains(pod) ? "pod %s, whose node is being deleted," : "pending pod %s";
          return new Blocked(
              node, Cause.PENDING_POD, whose.formatted(pod.id()) + " needs its room");
        });
  }

  /** Returns the pods that found no place. */
  public List<Pod> left() {
    return left.stream().flatMap(group -> group.pods().stream()).toList();
  }

  public PodRuns<String> held() {
    return held;
  }

  public boolean orderMattersBeside(Scheduler moves) {
    return held.size() > 0
        && (orderMatters
            || moves.readOtherNodes()
            || moves.placements().slices().stream().anyMatch(move -> nodes.contains(move.tag())));
  }

  /** Takes the pods off their nodes; a replay of {@link #held} puts them back. */
  public void lift() {
    for (Placement each : held.expand(Placement::new)) {
      Evictions.evict(
          simulation,
          requireNonNull(simulation.state().node(each.node())).slot(),
          each.pod()::equals);
    }
  }
}
