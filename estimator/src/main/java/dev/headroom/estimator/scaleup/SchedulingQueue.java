package dev.headroom.estimator.scaleup;

import dev.headroom.core.Pod;
import dev.headroom.estimator.PodGroup;
import dev.headroom.estimator.internal.PackingAttempt;
import dev.headroom.estimator.internal.Simulation;
import dev.headroom.predicates.internal.NodeChooser;
import dev.headroom.predicates.internal.PodCheck;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Pods in the order in which kube-scheduler takes them: by priority, then by age. */
final class SchedulingQueue {
  /** One pod of a group, and its place in the request. */
  private record Entry(PodGroup group, int index, Pod pod, int arrival) {}

  private static final Comparator<Entry> ORDER =
      Comparator.comparingLong((Entry each) -> -(long) each.pod().spec().priority())
          .thenComparing(
              each -> Objects.requireNonNullElse(each.pod().status().createdAt(), Instant.MAX))
          .thenComparingInt(Entry::arrival);

  private final List<Entry> entries = new ArrayList<>();

  /** Pods of the groups that are not among the requested ones, such as replicas, follow those. */
  SchedulingQueue(List<PodGroup> groups, List<Pod> requested) {
    Map<Pod, Integer> arrivals = new HashMap<>();
    requested.forEach(pod -> arrivals.putIfAbsent(pod, arrivals.size()));
    for (PodGroup group : groups) {
      for (int index = 0; index < group.pods().size(); index++) {
        Pod pod = group.pods().get(index);
        entries.add(new Entry(group, index, pod, arrivals.getOrDefault(pod, Integer.MAX_VALUE)));
      }
    }
    entries.sort(ORDER);
  }

  int size() {
    return entries.size();
  }

  /**
   * Puts each pod on its best node, and returns the pods left over. As in the scheduler, refused
   * pods are tried again for as long as others are being placed.
   *
   * @param allOrNone whether to give up as soon as one pod is sure to be left over
   */
  List<PodGroup> schedule(PackingAttempt packing, boolean allOrNone) {
    Simulation simulation = packing.simulation();
    NodeChooser chooser = new NodeChooser(simulation.checker(), simulation.snapshot());
    List<Entry> waiting = entries;
    boolean givenUp = false;
    for (int before = -1; waiting.size() != before && !givenUp; ) {
      before = waiting.size();
      List<Entry> refused = new ArrayList<>();
      for (Entry entry : waiting) {
        givenUp = givenUp || simulation.budget().isSpent();
        if (givenUp) {
          refused.add(entry);
          continue;
        }
        PodCheck check = simulation.prepare(entry.pod());
        int slot = chooser.best(check);
        if (slot != NodeChooser.NONE
            && packing.placeOn(slot, entry.group().pods(), entry.index(), 1) == 1) {
          chooser.podsChanged(slot);
        } else {
          refused.add(entry);
          givenUp = allOrNone && isHopeless(check, simulation);
        }
      }
      waiting = refused;
    }
    Map<PodGroup, List<Pod>> byGroup = new LinkedHashMap<>();
    for (Entry entry : waiting) {
      byGroup.computeIfAbsent(entry.group(), unused -> new ArrayList<>()).add(entry.pod());
    }
    return byGroup.values().stream().map(PodGroup::ofAlike).toList();
  }

  private static boolean isHopeless(PodCheck check, Simulation simulation) {
    return !Ceilings.mayRelent(check) && simulation.snapshot().nominatedPods().isEmpty();
  }
}
