package dev.headroom.estimator.scaleup.internal.scored;

import dev.headroom.core.Pod;
import dev.headroom.estimator.PodGroup;
import dev.headroom.estimator.internal.scheduling.NodeSource;
import dev.headroom.estimator.internal.scheduling.Packed;
import dev.headroom.estimator.internal.scheduling.PodQueue;
import dev.headroom.estimator.internal.scheduling.Scheduler;
import dev.headroom.estimator.scaleup.internal.supply.NodeSupply;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Pods in the order in which kube-scheduler takes them: by priority, then by age. */
public final class SchedulingQueue {
  /** Each is of pods that follow each other, and that all filters and scores treat alike. */
  private final List<PodGroup> runs;

  private final int size;

  SchedulingQueue(List<PodGroup> runs) {
    this.runs = runs;
    this.size = runs.stream().mapToInt(run -> run.pods().size()).sum();
  }

  /** Pods of the groups that are not among the requested ones, such as replicas, follow those. */
  public static List<Pod> inOrder(List<PodGroup> groups, List<Pod> requested) {
    Map<Pod, Integer> arrivals = new HashMap<>();
    requested.forEach(pod -> arrivals.putIfAbsent(pod, arrivals.size()));
    List<Pod> pods = new ArrayList<>();
    groups.forEach(group -> pods.addAll(group.pods()));
    pods.sort(
        Comparator.comparingLong((Pod pod) -> -(long) pod.spec().priority())
            .thenComparing(pod -> Objects.requireNonNullElse(pod.status().createdAt(), Instant.MAX))
            .thenComparingInt(pod -> arrivals.getOrDefault(pod, Integer.MAX_VALUE)));
    return pods;
  }

  List<PodGroup> runs() {
    return runs;
  }

  int size() {
    return size;
  }

  /**
   * Offers each pod to a scheduler, and returns the outcome.
   *
   * @param allOrNone whether to give up as soon as one pod is sure to be left over
   */
  Packed schedule(NodeSupply supply, Scheduler scheduler, boolean allOrNone) {
    PodQueue queue = new PodQueue(runs);
    List<Pod> left =
        scheduler.place(allOrNone ? queue.allOrNothing() : queue, NodeSource.NONE).stream()
            .flatMap(each -> each.pods().stream())
            .toList();
    return scheduler.result(supply.simulation().group(left, supply.daemonPods()));
  }
}
