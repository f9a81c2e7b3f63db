package dev.headroom.estimator.timeline.internal;

import dev.headroom.estimator.Unplaced;
import dev.headroom.estimator.internal.scheduling.Deadline;
import dev.headroom.estimator.timeline.Aftermath;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Sums up a timeline that has come to rest. */
final class Aftermaths {
  private Aftermaths() {}

  /**
   * Returns the aftermath.
   *
   * @param earlier pods that were pending at an earlier point, which counts too
   */
  static Aftermath of(Timeline timeline, Autoscaler autoscaler, List<Unplaced> earlier) {
    Map<String, Unplaced> pending = new LinkedHashMap<>();
    Stream.concat(earlier.stream(), pending(timeline).stream())
        .forEach(each -> pending.putIfAbsent(each.pod().id(), each));
    List<Aftermath.Uncreated> uncreated = new ArrayList<>();
    for (Roster roster : timeline.rosters()) {
      roster.reconcilers().forEach(each -> each.owed().ifPresent(uncreated::add));
    }
    return new Aftermath(
        List.copyOf(pending.values()),
        timeline.queue.waiting().stream()
            .filter(each -> each.serial == 0)
            .map(each -> each.pod)
            .toList(),
        uncreated,
        timeline.simulation.preempted(),
        autoscaler.added,
        timeline.simulation.deadline().stoppedBy(),
        timeline.warnings());
  }

  /** Returns the pods that the timeline has created and that have no node, or cannot start. */
  static List<Unplaced> pending(Timeline timeline) {
    List<Unplaced> pending =
        new ArrayList<>(
            timeline.queue.explain(
                timeline.queue.waiting().stream().filter(each -> each.serial > 0).toList()));
    timeline
        .waitingForVolumes()
        .forEach(
            (replica, volume) -> {
              if (replica.serial > 0) {
                pending.add(
                    new Unplaced(replica.pod, Map.of("node(s) could not attach " + volume, 1)));
              }
            });
    return pending;
  }

  /** Time may have run out later, in another order or a search, which leaves the answer partial. */
  static Aftermath under(Deadline deadline, Aftermath played) {
    return new Aftermath(
        played.pending(),
        played.alreadyPending(),
        played.uncreated(),
        played.preemptions(),
        played.newNodes(),
        deadline.stoppedBy(),
        played.warnings());
  }
}
