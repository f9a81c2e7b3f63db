package dev.headroom.estimator.internal.preemption;

import dev.headroom.core.DisruptionBudget;
import dev.headroom.core.Pod;
import dev.headroom.core.Resources;
import dev.headroom.estimator.internal.DisruptionBudgetIndex;
import dev.headroom.snapshot.internal.nodes.NodeState;
import dev.headroom.snapshot.internal.nodes.PodRun;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The pods of one node that could be victims, the most important first: by priority, and then by
 * the earlier start. Simulated pods are none, and nor are mirror pods, whose deletion stops
 * nothing.
 */
final class Occupants {
  private static final Comparator<Pod> BY_IMPORTANCE =
      (one, other) -> {
        int byPriority = Integer.compare(other.spec().priority(), one.spec().priority());
        return byPriority != 0 ? byPriority : Long.compare(startOf(one), startOf(other));
      };

  final Pod[] pods;
  final int[] priorities;
  final long[] starts;
  private final @Nullable PodRun newest;

  /** By the number that {@link Occupancy} gives each resource; filled on first use. */
  private long[] @Nullable [] held = new long[0][];

  private @Nullable DisruptionBudgetIndex coveredIn;
  private List<List<DisruptionBudget>> budgets = List.of();

  Occupants(NodeState node) {
    newest = newestNamed(node);
    List<Pod> all = new ArrayList<>(node.podCount());
    for (PodRun run = newest; run != null; run = run.older()) {
      if (run.isNamed() && !run.pod().isMirror()) {
        all.add(run.pod());
      }
    }
    Collections.reverse(all);
    all.sort(BY_IMPORTANCE);
    pods = all.toArray(new Pod[0]);
    priorities = new int[pods.length];
    starts = new long[pods.length];
    for (int i = 0; i < pods.length; i++) {
      priorities[i] = pods[i].spec().priority();
      starts[i] = startOf(pods[i]);
    }
  }

  /** A pod that has not started counts as starting now. */
  private static long startOf(Pod pod) {
    Instant start = pod.status().startedAt();
    return start == null ? Long.MAX_VALUE : start.getEpochSecond();
  }

  private static @Nullable PodRun newestNamed(NodeState node) {
    PodRun run = node.newest();
    while (run != null && !run.isNamed()) {
      run = run.older();
    }
    return run;
  }

  /** Chains are immutable, so one run stands for all before it. */
  boolean areOf(NodeState node) {
    return newestNamed(node) == newest;
  }

  /** Returns the index of the first pod below a priority; all after it are below too. */
  int firstBelow(int priority) {
    int first = 0;
    while (first < priorities.length && priorities[first] >= priority) {
      first++;
    }
    return first;
  }

  /** Returns what each pod holds of a resource. */
  long[] held(int number, String resource) {
    if (number >= held.length) {
      held = Arrays.copyOf(held, number + 1);
    }
    long[] amounts = held[number];
    if (amounts == null) {
      amounts = new long[pods.length];
      for (int i = 0; i < pods.length; i++) {
        amounts[i] =
            resource.equals(Resources.PODS) ? 1 : pods[i].spec().heldRequests().get(resource);
      }
      held[number] = amounts;
    }
    return amounts;
  }

  /**
   * Returns the budgets that each pod's preemption takes from, or an empty list if none has any.
   */
  List<List<DisruptionBudget>> budgets(DisruptionBudgetIndex index) {
    if (coveredIn != index) {
      coveredIn = index;
      budgets = Arrays.stream(pods).map(pod -> charged(pod, index)).toList();
      budgets = budgets.stream().allMatch(List::isEmpty) ? List.of() : budgets;
    }
    return budgets;
  }

  /** Unlike the eviction API, the scheduler matches no empty selector and no pod without labels. */
  static List<DisruptionBudget> charged(Pod pod, DisruptionBudgetIndex index) {
    List<DisruptionBudget> covering = pod.labels().isEmpty() ? List.of() : index.covering(pod);
    return covering.isEmpty()
        ? List.of()
        : covering.stream()
            .filter(budget -> !budget.selector().requirements().isEmpty())
            .filter(budget -> !budget.disruptedPods().contains(pod.name()))
            .toList();
  }
}
