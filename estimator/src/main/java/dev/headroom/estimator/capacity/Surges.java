package dev.headroom.estimator.capacity;

import dev.headroom.core.ClusterObjects;
import dev.headroom.core.Controller;
import dev.headroom.core.LabelSelector;
import dev.headroom.core.Pod;
import dev.headroom.core.PodVolume;
import dev.headroom.core.UpdateStrategy;
import dev.headroom.estimator.WorkloadId;
import dev.headroom.estimator.capacity.CapacityReport.Risk;
import dev.headroom.estimator.capacity.CapacityReport.Room;
import dev.headroom.estimator.internal.scheduling.Simulation;
import dev.headroom.estimator.timeline.RolloutRequest;
import dev.headroom.estimator.timeline.RolloutResult;
import dev.headroom.estimator.timeline.RolloutResult.Stall;
import dev.headroom.estimator.timeline.internal.Playouts;
import dev.headroom.estimator.timeline.internal.Rollouts;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * Finds the Deployments with no room for one more pod, or with a claim that a second pod may have
 * to wait for, and plays their rollouts.
 */
final class Surges {
  /** The rollouts that are played may replace this many pods in all. */
  private static final int EFFORT = 1_000;

  /** A rollout looks at every node, so even the smallest counts as this many. */
  private static final int LEAST_EFFORT = 50;

  private record Candidate(Room room, Controller controller) {
    int surge() {
      return controller.strategy().maxSurge().roundedUp(controller.replicas());
    }

    /** Returns whether no old pod may go before a new one is ready. */
    boolean mustSurge() {
      return controller.strategy().maxUnavailable().roundedDown(controller.replicas()) == 0;
    }

    boolean isCramped() {
      return room.room() == 0;
    }

    boolean namesClaim() {
      Pod template = controller.template();
      return template != null
          && template.spec().volumes().stream().anyMatch(PodVolume.Claim.class::isInstance);
    }

    Risk risk(boolean severe, String cause) {
      return new Risk(Risk.Kind.NO_SURGE, room.workload(), surge(), "", severe, cause);
    }
  }

  private Surges() {}

  static List<Risk> in(Simulation simulation, List<Room> rooms, List<Pod> pending) {
    List<Candidate> candidates =
        rooms.stream()
            .filter(room -> room.workload().owner().kind().equals(Controller.DEPLOYMENT))
            .map(room -> new Candidate(room, controllerOf(room, simulation.snapshot().objects())))
            .filter(
                each ->
                    each.controller().strategy().type() == UpdateStrategy.Type.ROLLING_UPDATE
                        && each.surge() > 0)
            .filter(each -> each.isCramped() || (each.mustSurge() && each.namesClaim()))
            .sorted(
                Comparator.comparing((Candidate each) -> !each.isCramped())
                    .thenComparing(each -> !each.mustSurge())
                    .thenComparingInt(each -> each.room().replicas()))
            .toList();
    if (candidates.isEmpty()) {
      return List.of();
    }
    List<Risk> risks = new ArrayList<>();
    try (Simulation start =
        new Simulation(
            simulation.snapshot(), simulation.checker().preempting(), simulation.deadline())) {
      Playouts playouts = new Playouts(start, pending);
      int effort = EFFORT;
      for (Candidate each : candidates) {
        Controller controller = each.controller();
        int cost = Math.max(LEAST_EFFORT, controller.replicas());
        if (cost > effort || controller.template() == null || controller.strategy().paused()) {
          if (each.isCramped()) {
            risks.add(unplayed(each));
          }
        } else {
          effort -= cost;
          RolloutRequest restart = RolloutRequest.of(List.of(controller)).restarting();
          played(each, new Rollouts(playouts, restart).untilStall()).ifPresent(risks::add);
        }
      }
    }
    return risks;
  }

  /** Where the input has only its pods, a Deployment is taken to have the default strategy. */
  private static Controller controllerOf(Room room, ClusterObjects objects) {
    WorkloadId id = room.workload();
    return Controller.find(objects, id.namespace(), id.owner())
        .orElseGet(
            () ->
                new Controller(
                    id.namespace(),
                    id.owner(),
                    LabelSelector.EVERYTHING,
                    room.replicas(),
                    UpdateStrategy.defaultOf(Controller.DEPLOYMENT),
                    null,
                    ""));
  }

  private static Risk unplayed(Candidate each) {
    return each.risk(
        each.mustSurge(),
        (each.mustSurge() ? "a rollout stalls unless it preempts: " : "old pods must go first: ")
            + each.room().limit());
  }

  private static Optional<Risk> played(Candidate each, RolloutResult result) {
    String limit = each.room().limit();
    Optional<Stall> stall = result.workloads().get(0).stall();
    if (stall.isPresent() && stall.get().cause() == RolloutResult.Cause.VOLUME) {
      return Optional.of(each.risk(true, "a rollout stalls: " + stall.get().description()));
    }
    if (!each.isCramped()) {
      return Optional.empty();
    }
    if (stall.isPresent()) {
      return Optional.of(each.risk(true, "a rollout stalls: " + limit));
    }
    if (!result.aftermath().preemptions().isEmpty()) {
      return Optional.of(each.risk(false, "a rollout preempts other pods: " + limit));
    }
    // A new revision's pods may fit where more of the old do not, as under matchLabelKeys.
    return each.mustSurge() ? Optional.empty() : Optional.of(unplayed(each));
  }
}
