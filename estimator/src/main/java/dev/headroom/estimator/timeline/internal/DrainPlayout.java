package dev.headroom.estimator.timeline.internal;

import dev.headroom.core.Pod;
import dev.headroom.estimator.Unplaced;
import dev.headroom.estimator.timeline.Aftermath;
import dev.headroom.estimator.timeline.DrainRequest;
import dev.headroom.estimator.timeline.DrainResult.Blocker;
import dev.headroom.estimator.timeline.DrainResult.Wave;
import dev.headroom.estimator.timeline.Upgrade;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** One timeline of a drain or an upgrade. */
final class DrainPlayout {
  final List<Wave> waves = new ArrayList<>();
  final List<Blocker> blockers = new ArrayList<>();
  final Evictor evictor;
  int peakNodes;

  private final Timeline timeline;
  private final Autoscaler autoscaler;
  private final List<String> nodes;
  private final List<Unplaced> pendingAtStalls = new ArrayList<>();

  /** The replacements of nodes that were given up on, which a real upgrade would not get past. */
  private int uncounted;

  DrainPlayout(Timeline timeline, DrainRequest request, List<String> selected) {
    this.timeline = timeline;
    this.evictor = new Evictor(timeline, request);
    this.autoscaler = new Autoscaler(timeline, request.autoscaling().orElse(null));
    timeline.begin();
    this.nodes =
        selected.stream().filter(name -> timeline.simulation.state().node(name) != null).toList();
    countNodes();
  }

  /** Cordons all the nodes, and evicts until nothing more may go. */
  void drainAtOnce() {
    timeline.settle();
    nodes.forEach(evictor::cordon);
    for (boolean moves = true; moves && !isLate(); ) {
      List<Pod> evicted = evictor.evict();
      timeline.settle();
      if (evicted.isEmpty()) {
        moves = autoscaler.unstick();
      } else {
        waves.add(new Wave(evictor.emptied(), List.of(), evicted, pending()));
      }
    }
    countNodes();
    if (!isLate()) {
      nodes.forEach(node -> blockers.addAll(evictor.blockers(node)));
    }
  }

  /**
   * Replaces the nodes in waves. One that does not empty keeps its place in the next wave. When no
   * place is free, the upgrade has stalled; to find what else is in its way, the stuck nodes are
   * then uncordoned and it goes on.
   *
   * @param toTheEnd whether to go on so
   */
  void replace(Upgrade upgrade, int maxSurge, int maxUnavailable, boolean toTheEnd) {
    Replacements replacements = new Replacements(timeline, upgrade, nodes);
    Deque<String> ahead = new ArrayDeque<>(timeline.order.shuffled(nodes));
    Set<String> surged = new LinkedHashSet<>();
    Set<String> unavailable = new LinkedHashSet<>();
    timeline.settle();
    while (!isLate() && !(ahead.isEmpty() && surged.isEmpty() && unavailable.isEmpty())) {
      List<String> added = new ArrayList<>();
      while (!ahead.isEmpty()
          && (surged.size() < maxSurge || unavailable.size() < maxUnavailable)) {
        String node = ahead.remove();
        if (surged.size() < maxSurge) {
          surged.add(node);
          added.add(replacements.add(node));
        } else {
          unavailable.add(node);
        }
        evictor.cordon(node);
      }
      List<Pod> evicted = new ArrayList<>();
      List<String> emptied = evictAll(evicted);
      while (emptied.isEmpty() && mayGetRoom(surged, unavailable) && autoscaler.unstick()) {
        emptied = evictAll(evicted);
      }
      countNodes();
      int pending = pending();
      for (String node : emptied) {
        timeline.removeNode(node);
        surged.remove(node);
        if (unavailable.remove(node)) {
          added.add(replacements.add(node));
        }
      }
      if (!emptied.isEmpty() || !evicted.isEmpty() || !added.isEmpty()) {
        waves.add(new Wave(emptied, added, evicted, pending));
      }
      if (emptied.isEmpty() && !isLate()) {
        giveUp(surged, unavailable);
        if (!toTheEnd) {
          return;
        }
      }
      timeline.settle();
    }
    while (autoscaler.unstick()) {
      countNodes();
    }
  }

  /** Evicts until nothing more may go, and returns the nodes that have emptied. */
  private List<String> evictAll(List<Pod> evicted) {
    evicted.addAll(evictor.evict());
    do {
      timeline.settle();
    } while (!isLate() && evicted.addAll(evictor.evict()));
    return evictor.emptied();
  }

  /** Returns whether a pod that gets a node could open the budget of one that is stuck. */
  private boolean mayGetRoom(Set<String> surged, Set<String> unavailable) {
    return Stream.concat(surged.stream(), unavailable.stream())
        .flatMap(node -> evictor.blockers(node).stream())
        .anyMatch(blocker -> !blocker.forGood());
  }

  private void giveUp(Set<String> surged, Set<String> unavailable) {
    if (blockers.isEmpty()) {
      pendingAtStalls.addAll(Aftermaths.pending(timeline));
    }
    List<String> stuck = Stream.concat(surged.stream(), unavailable.stream()).toList();
    stuck.forEach(node -> blockers.addAll(evictor.blockers(node)));
    stuck.forEach(evictor::uncordon);
    uncounted += surged.size();
    surged.clear();
    unavailable.clear();
  }

  private boolean isLate() {
    return timeline.simulation.deadline().isSpent();
  }

  private int pending() {
    return (int) timeline.queue.waiting().stream().filter(each -> each.serial > 0).count();
  }

  private void countNodes() {
    peakNodes = Math.max(peakNodes, timeline.simulation.state().nodeCount() - uncounted);
  }

  Aftermath aftermath() {
    evictor.warnOfGaps();
    return Aftermaths.of(timeline, autoscaler, pendingAtStalls);
  }
}
