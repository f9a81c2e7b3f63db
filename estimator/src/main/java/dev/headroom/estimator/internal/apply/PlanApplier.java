package dev.headroom.estimator.internal.apply;

import dev.headroom.core.ClusterObjects;
import dev.headroom.core.Pod;
import dev.headroom.estimator.Limits;
import dev.headroom.estimator.NewVolumes;
import dev.headroom.estimator.NodeTemplate;
import dev.headroom.estimator.Placement;
import dev.headroom.estimator.internal.eviction.Departures;
import dev.headroom.estimator.internal.eviction.Evictions;
import dev.headroom.estimator.internal.lifecycle.NodeLifecycle;
import dev.headroom.estimator.internal.lifecycle.PodLifecycle;
import dev.headroom.estimator.internal.lifecycle.PodStorage;
import dev.headroom.estimator.internal.scheduling.Blueprint;
import dev.headroom.estimator.internal.scheduling.Deadline;
import dev.headroom.estimator.internal.scheduling.Scheduler;
import dev.headroom.estimator.internal.scheduling.Simulation;
import dev.headroom.estimator.scaledown.ScaleDownPlan;
import dev.headroom.estimator.scaleup.GroupGrowth;
import dev.headroom.estimator.scaleup.NewNode;
import dev.headroom.estimator.scaleup.ScaleUpPlan;
import dev.headroom.estimator.scaleup.ScaleUpRequest;
import dev.headroom.estimator.scaleup.UpcomingNode;
import dev.headroom.estimator.scaleup.internal.supply.NodeSupply;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.snapshot.ClusterSnapshot;
import dev.headroom.snapshot.Fork;
import dev.headroom.snapshot.NodeInfo;
import dev.headroom.snapshot.internal.nodes.NodeState;
import dev.headroom.snapshot.internal.nodes.PodRun;
import dev.headroom.snapshot.internal.state.ThreadCheck;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Makes a plan's changes in a snapshot, all or none. The plan is first replayed through the filters
 * in a simulation, since the snapshot may have changed since it was made.
 */
public final class PlanApplier {
  private final ClusterSnapshot snapshot;
  private final PredicateChecker checker;

  /**
   * What a scale-up changes beside its placements.
   *
   * @param nodes the new and upcoming ones, with the pods that they have before any placement
   * @param objects with the storage that new nodes are expected to publish
   */
  private record Preparation(List<NodeInfo> nodes, List<Pod> preempted, ClusterObjects objects) {}

  public PlanApplier(ClusterSnapshot snapshot, PredicateChecker checker) {
    this.snapshot = snapshot;
    this.checker = checker;
  }

  public void apply(ScaleUpPlan plan, @Nullable Instant now) {
    try (ThreadCheck inUse = ThreadCheck.enter(snapshot);
        Fork fork = snapshot.openFork()) {
      Preparation preparation = replay(plan, now);
      snapshot.setObjects(preparation.objects());
      preparation.preempted().forEach(pod -> snapshot.removePod(pod.namespace(), pod.name()));
      // The pod of a node that is leaving stays there, for the next question to move again.
      List<Placement> added =
          plan.placements().stream().filter(each -> holderOf(each.pod()).isEmpty()).toList();
      Set<String> used = added.stream().map(Placement::node).collect(Collectors.toSet());
      for (NodeInfo node : preparation.nodes()) {
        if (snapshot.node(node.name()).isEmpty()) {
          snapshot.addNode(node.node());
          addDaemons(node);
        } else if (used.contains(node.name())) {
          // A node that is still starting has finished by the time that it runs a pod.
          snapshot.updateNode(node.node());
          addDaemons(node);
        }
      }
      NewVolumes.addTo(snapshot, plan.placements());
      place(added);
      fork.commit();
    }
  }

  private Preparation replay(ScaleUpPlan plan, @Nullable Instant now) {
    List<Pod> pending =
        plan.placements().stream()
            .map(Placement::pod)
            .filter(
                pod ->
                    holderOf(pod).filter(node -> NodeLifecycle.isDeparting(node.node())).isEmpty())
            .toList();
    ScaleUpRequest request =
        ScaleUpRequest.builder()
            .pods(pending)
            .groups(plan.groups().stream().map(GroupGrowth::group).toList())
            .now(now)
            .build();
    try (Simulation simulation = simulation()) {
      List<NodeInfo> nodes = new ArrayList<>();
      for (UpcomingNode each : new NodeSupply(simulation, request).upcoming()) {
        nodes.add(require(simulation, each.node().name()));
      }
      for (NewNode each : plan.newNodes()) {
        nodes.add(
            new Blueprint(new NodeTemplate(each.node(), each.daemons()))
                .addTo(simulation.state(), each.node()));
      }
      List<Pod> preempted = new ArrayList<>();
      try (Scheduler scheduler = Scheduler.firstFit(simulation, new int[0])) {
        for (Placement each : plan.placements()) {
          Optional<Scheduler.Refused> refused = tryToPlace(scheduler, each);
          while (refused.isPresent()) {
            Scheduler.Refused why = refused.get();
            NodeState node = require(simulation, each.node());
            Pod victim = expendable(node, each.pod()).orElseThrow(() -> stale(why));
            Evictions.evict(simulation, node.slot(), victim::equals);
            preempted.add(victim);
            refused = tryToPlace(scheduler, each);
          }
        }
      }
      return new Preparation(nodes, preempted, simulation.snapshot().objects());
    }
  }

  /** Returns the least important of the running pods whose room a scale-up counts as free. */
  private Optional<Pod> expendable(NodeState node, Pod preemptor) {
    int cutoff = Math.min(ScaleUpRequest.DEFAULT_EXPENDABLE_BELOW, preemptor.spec().priority());
    return node.pods().stream()
        .filter(pod -> preemptor.spec().preempts() && pod.spec().priority() < cutoff)
        .filter(pod -> !PodLifecycle.isDaemon(pod) && !pod.isMirror() && holderOf(pod).isPresent())
        .min(Comparator.comparingInt(pod -> pod.spec().priority()));
  }

  /** In a simulation a node's own pods have their templates' names, and here each needs its own. */
  private void addDaemons(NodeInfo simulated) {
    for (PodRun run = ((NodeState) simulated).newest(); run != null; run = run.older()) {
      if (!run.isNamed()) {
        snapshot.forceAddPod(
            run.pod().named(run.pod().name() + "-" + simulated.name()), simulated.name());
      }
    }
  }

  public void apply(ScaleDownPlan plan) {
    try (ThreadCheck inUse = ThreadCheck.enter(snapshot);
        Fork fork = snapshot.openFork()) {
      try (Simulation simulation = simulation()) {
        Departures.in(simulation).remove(simulation);
        try (Scheduler scheduler = Scheduler.firstFit(simulation, new int[0])) {
          plan.removable().forEach(removal -> replay(scheduler, removal));
        }
      }
      for (ScaleDownPlan.Removal removal : plan.removable()) {
        snapshot.removeNode(removal.node());
        place(removal.moves());
      }
      fork.commit();
    }
  }

  private static void replay(Scheduler scheduler, ScaleDownPlan.Removal removal) {
    Simulation simulation = scheduler.simulation();
    NodeState node = require(simulation, removal.node());
    List<Pod> moved = removal.moves().stream().map(move -> move.pod().replacement()).toList();
    List<Pod> present = Evictions.movable(node).stream().map(Pod::replacement).toList();
    if (!Set.copyOf(moved).equals(Set.copyOf(present))) {
      throw stale("node %s has the pods %s to move, not %s".formatted(node.name(), present, moved));
    }
    Evictions.evict(simulation, node.slot(), pod -> !PodLifecycle.staysBehind(pod));
    simulation.snapshot().updateNode(node.node().toBuilder().taint(Evictions.DRAINING).build());
    for (Placement move : removal.moves()) {
      Optional<Scheduler.Refused> refused = tryToPlace(scheduler, move);
      if (refused.isPresent()) {
        throw stale(refused.get());
      }
    }
    simulation.state().removeNode(simulation.at(node.slot()));
  }

  private void place(List<Placement> placements) {
    placements.forEach(each -> snapshot.forceAddPod(each.pod(), each.node()));
    PodStorage.keepAll(snapshot, placements);
  }

  private Simulation simulation() {
    return new Simulation(snapshot, checker, new Deadline(Limits.DEFAULT));
  }

  private Optional<NodeInfo> holderOf(Pod pod) {
    return snapshot.nodeOf(pod.namespace(), pod.name());
  }

  private static Optional<Scheduler.Refused> tryToPlace(Scheduler scheduler, Placement placement) {
    require(scheduler.simulation(), placement.node());
    return scheduler.placeOn(placement.node(), List.of(placement.pod()), 0, 1);
  }

  private static NodeState require(Simulation simulation, String name) {
    NodeState node = simulation.state().node(name);
    if (node == null) {
      throw stale("node " + name + " is gone or leaving");
    }
    return node;
  }

  private static IllegalArgumentException stale(Scheduler.Refused refused) {
    return stale(
        "pod %s does not fit on %s: %s"
            .formatted(
                refused.pods().pods().get(0).id(),
                refused.node(),
                String.join(", ", refused.refusal().reasons())));
  }

  private static IllegalArgumentException stale(String why) {
    return new IllegalArgumentException("the plan does not suit the snapshot as it is now: " + why);
  }
}
