package dev.headroom.estimator.outage;

import dev.headroom.core.Pod;
import dev.headroom.estimator.WorkloadId;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/**
 * What some outages do to the workloads, and whether an {@link OutageGate} lets that pass.
 * Immutable.
 *
 * @param impacts one for each of the report's scenarios, in their order
 */
public record OutageVerdict(OutageReport report, List<Impact> impacts, List<String> warnings) {
  /**
   * What one outage does.
   *
   * @param workloads those that lose a pod, by name, without DaemonSets
   * @param excused the stranded pods that the gate lets pass
   */
  public record Impact(
      OutageReport.Scenario scenario,
      List<Replicas> workloads,
      List<BrokenBudget> brokenBudgets,
      Map<Pod, Excuse> excused,
      boolean passes) {}

  /**
   * One workload through an outage.
   *
   * @param replicas its pods that were on nodes before
   * @param ready those of them that were ready
   * @param left those that still are at the moment of loss, less any that are then preempted
   * @param rescheduled its pods on the nodes that remain, once the scheduler has done what it can
   * @param recovered the same once the recovery plan's nodes are there too
   */
  public record Replicas(
      WorkloadId workload,
      int replicas,
      int ready,
      int left,
      int rescheduled,
      int recovered,
      boolean exempt) {
    /** Orders by the harm done, the greatest first: at the moment of loss, and then in the end. */
    public static final Comparator<Replicas> WORST_FIRST =
        Comparator.comparing((Replicas each) -> !each.hasNoneLeft())
            .thenComparingDouble(each -> (double) each.rescheduled / each.replicas)
            .thenComparingDouble(each -> (double) each.left / each.replicas)
            .thenComparingInt(each -> -each.replicas);

    /** Returns whether the outage takes its last ready pod. */
    public boolean hasNoneLeft() {
      return ready > 0 && left == 0;
    }
  }

  /**
   * A disruption budget that loses a ready pod, and is left with fewer than it wants.
   *
   * @param name its {@code namespace/name}
   * @param left its ready pods at the moment of loss
   * @param exempt whether only the losses of exempt workloads break it
   */
  public record BrokenBudget(String name, int desiredHealthy, int left, boolean exempt) {}

  /** Why a stranded pod does not fail the gate. */
  public enum Excuse {
    /** Its workload is exempt. */
    EXEMPT,
    /** Only lost nodes can reach one of its volumes. */
    ZONAL_VOLUME,
    /** The recovery plan has a place for it. */
    AUTOSCALER
  }

  /** Returns whether every outage was simulated, and passes. O(scenarios). */
  public boolean passes() {
    return report.stoppedBy().isEmpty() && impacts.stream().allMatch(Impact::passes);
  }
}
