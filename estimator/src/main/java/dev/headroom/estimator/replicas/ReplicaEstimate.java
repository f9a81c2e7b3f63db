package dev.headroom.estimator.replicas;

import dev.headroom.estimator.Preemption;
import dev.headroom.estimator.StopReason;
import dev.headroom.estimator.quota.QuotaLimit;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * How many more copies of a pod fit, where, and what stops the next one.
 *
 * @param nodes the copies on each node that takes any, in the snapshot's order
 * @param reasons the number of nodes that give each refusal to the next copy, most common first
 * @param quota the quota that admits no more, if one does; nodes may then still have room
 * @param stoppedBy the limit that ended the count, if one did; more may then fit
 * @param warnings what the pod uses that is not simulated
 * @param preemptions what the copies cost, in their order, if the checker is preempting
 */
public record ReplicaEstimate(
    int replicas,
    Map<String, Integer> nodes,
    Map<String, Integer> reasons,
    Optional<QuotaLimit> quota,
    Optional<StopReason> stoppedBy,
    List<String> warnings,
    List<Preemption> preemptions) {
  /** Makes an estimate in which nothing is preempted. */
  public ReplicaEstimate(
      int replicas,
      Map<String, Integer> nodes,
      Map<String, Integer> reasons,
      Optional<QuotaLimit> quota,
      Optional<StopReason> stoppedBy,
      List<String> warnings) {
    this(replicas, nodes, reasons, quota, stoppedBy, warnings, List.of());
  }
}
