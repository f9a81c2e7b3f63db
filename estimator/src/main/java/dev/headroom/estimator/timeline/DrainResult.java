package dev.headroom.estimator.timeline;

import dev.headroom.core.Pod;
import java.util.List;
import java.util.OptionalInt;

/**
 * How a drain or an upgrade goes. Immutable.
 *
 * @param nodes those that were selected
 * @param blockers the pods that stay on them for good
 * @param peakNodes the most nodes that the cluster has at once
 * @param leastSurge for an upgrade, the least {@code maxSurge} with which it passes with no node
 *     unavailable, or 0 if it passes with no surge; empty if none does
 */
public record DrainResult(
    List<String> nodes,
    List<Wave> waves,
    List<Blocker> blockers,
    List<DataLoss> lostData,
    int peakNodes,
    OptionalInt leastSurge,
    Aftermath aftermath,
    Orders orders) {
  /** Copies the lists. */
  public DrainResult {
    nodes = List.copyOf(nodes);
    waves = List.copyOf(waves);
    blockers = List.copyOf(blockers);
    lostData = List.copyOf(lostData);
  }

  /**
   * The evictions that the budgets allow at once or, in an upgrade, one batch of nodes.
   *
   * @param nodes those that it leaves empty
   * @param added the replacements that join in it
   * @param pending how many replacement pods wait for a node after its evictions
   */
  public record Wave(List<String> nodes, List<String> added, List<Pod> evicted, int pending) {
    /** Copies the lists. */
    public Wave {
      nodes = List.copyOf(nodes);
      added = List.copyOf(added);
      evicted = List.copyOf(evicted);
    }
  }

  /**
   * A pod that cannot be evicted.
   *
   * @param budgets {@code namespace/name} of those that select it
   * @param forGood whether it would stay even if every pod had a node and were ready
   */
  public record Blocker(
      Pod pod, String node, List<String> budgets, String reason, boolean forGood) {
    /** Copies the list. */
    public Blocker {
      budgets = List.copyOf(budgets);
    }
  }

  /**
   * What is lost with an evicted pod.
   *
   * @param what such as {@code emptyDir cache}
   */
  public record DataLoss(Pod pod, String node, String what) {}

  /** Returns whether the nodes end with nothing but their daemon pods. */
  public boolean completes() {
    return blockers.isEmpty() && aftermath.stoppedBy().isEmpty();
  }

  /** Returns whether it completes, and no pod is left pending. */
  public boolean passes() {
    return completes() && aftermath.isClean();
  }

  /** Returns {@code namespace/name} of the budgets that select a pod that stays, sorted. */
  public List<String> blockedBy() {
    return blockers.stream().flatMap(each -> each.budgets().stream()).distinct().sorted().toList();
  }
}
