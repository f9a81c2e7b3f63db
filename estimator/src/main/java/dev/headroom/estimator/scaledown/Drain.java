package dev.headroom.estimator.scaledown;

import dev.headroom.core.Node;
import dev.headroom.core.Pod;
import dev.headroom.core.Taint;
import dev.headroom.estimator.Placement;
import dev.headroom.estimator.internal.Evictions;
import dev.headroom.estimator.internal.Simulation;
import dev.headroom.estimator.scaledown.ScaleDownPlan.Blocked;
import dev.headroom.estimator.scaledown.ScaleDownPlan.Cause;
import dev.headroom.predicates.Refusal;
import dev.headroom.snapshot.Fork;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One attempt to empty a node and remove it. The snapshot keeps the result only if all of it works.
 */
final class Drain {
  private static final Taint DRAINING = Taint.noSchedule("ToBeDeletedByClusterAutoscaler", "");

  private final Simulation simulation;
  private final Candidate candidate;
  private final List<Placement> moves = new ArrayList<>();

  Drain(Simulation simulation, Candidate candidate) {
    this.simulation = simulation;
    this.candidate = candidate;
  }

  List<Placement> moves() {
    return List.copyOf(moves);
  }

  /** Returns what keeps the node, or null once it is gone. */
  @Nullable Blocked attempt(Destinations destinations, Reservations reservations) {
    Blocked blocked;
    try (Fork fork = simulation.snapshot().openFork()) {
      blocked = findPlaces(destinations);
      if (blocked == null && !reservations.orderMattersFor(candidate.pods())) {
        removeNode();
        fork.commit();
      }
    }
    if (blocked == null && simulation.state().at(candidate.slot()) != null) {
      blocked = redoInRealOrder(reservations);
    }
    if (blocked == null) {
      destinations.filled(candidate.slot());
      destinations.committed();
    } else {
      destinations.reverted();
    }
    return blocked;
  }

  private @Nullable Blocked findPlaces(Destinations destinations) {
    evict();
    List<Pod> waiting = candidate.pods();
    // A pod may need another to be placed first, so go round until a round places none.
    for (int before = -1; !waiting.isEmpty() && moves.size() > before; ) {
      before = moves.size();
      List<Pod> left = new ArrayList<>();
      for (Pod pod : waiting) {
        String node = destinations.place(pod.replacement(), candidate.slot());
        if (node != null) {
          moves.add(new Placement(pod, node));
        } else if (mayFitLater(pod)) {
          left.add(pod);
        } else {
          return noRoomFor(pod);
        }
      }
      waiting = left;
    }
    return waiting.isEmpty() ? null : noRoomFor(waiting.get(0));
  }

  private boolean mayFitLater(Pod pod) {
    return simulation.prepare(pod.replacement()).dependsOnOtherNodes();
  }

  /** The node stays in the cluster while its pods find places, and so remains a spread domain. */
  private void evict() {
    Node draining = simulation.at(candidate.slot()).node().toBuilder().taint(DRAINING).build();
    Evictions.close(simulation, candidate.slot(), pod -> !Evictions.staysBehind(pod), draining);
  }

  private void removeNode() {
    simulation.state().removeNode(simulation.at(candidate.slot()));
  }

  private Blocked noRoomFor(Pod pod) {
    BitSet others = simulation.state().occupiedSlots();
    others.clear(candidate.slot());
    StringJoiner reasons = new StringJoiner(", ", ": ", "").setEmptyValue("");
    simulation
        .reasons(pod.replacement(), others)
        .toMap()
        .forEach((reason, nodes) -> reasons.add(nodes + " " + reason));
    return new Blocked(
        candidate.name(), Cause.NO_ROOM, "pod " + pod.id() + " fits on no other node" + reasons);
  }

  private @Nullable Blocked redoInRealOrder(Reservations reservations) {
    try (Fork fork = simulation.snapshot().openFork()) {
      reservations.lift();
      evict();
      Blocked blocked = replay(moves, Pod::replacement, Cause.NO_ROOM);
      if (blocked == null) {
        removeNode();
        blocked = replay(reservations.held(), pod -> pod, Cause.PENDING_POD);
      }
      if (blocked == null) {
        fork.commit();
      }
      return blocked;
    }
  }

  private @Nullable Blocked replay(
      List<Placement> placements, UnaryOperator<Pod> asScheduled, Cause cause) {
    for (Placement placement : placements) {
      Pod pod = asScheduled.apply(placement.pod());
      Optional<Refusal> refusal =
          simulation.checker().check(simulation.snapshot(), pod, placement.node());
      if (refusal.isPresent()) {
        return new Blocked(
            candidate.name(),
            cause,
            "without it, pod "
                + pod.id()
                + " would not fit on "
                + placement.node()
                + ": "
                + String.join(", ", refusal.get().reasons()));
      }
      simulation.snapshot().forceAddPod(pod, placement.node());
    }
    return null;
  }
}
