package dev.headroom.estimator.load;

import dev.headroom.core.Cluster;
import dev.headroom.core.Pod;
import dev.headroom.core.Workload;
import dev.headroom.estimator.WorkloadId;
import dev.headroom.estimator.quota.QuotaLimit;
import java.util.List;
import java.util.Optional;

/**
 * A cluster under another {@link Load}, ready for any question. Immutable.
 *
 * @param cluster without the surplus pods, and with the new ones pending. Its controllers, quotas
 *     and disruption budgets know of both
 * @param newPods in the order in which they would appear if all workloads grew together
 * @param workloads those that are about to be added, in their order
 * @param resizes the running workloads whose size changes, by name
 * @param warnings what is doubtful
 * @param unsimulated what the input lacks, so that some workload may have kept a wrong size
 */
public record ResizedCluster(
    Cluster cluster,
    List<Pod> newPods,
    List<Workload> workloads,
    List<Resize> resizes,
    List<String> warnings,
    List<String> unsimulated) {
  /**
   * One workload's change of size.
   *
   * @param created its pods afterwards, pending ones included
   * @param quota what refuses the next, if that is fewer than it wants
   */
  public record Resize(
      WorkloadId workload, int before, int wanted, int created, Optional<QuotaLimit> quota) {}

  /** Returns whether every workload gets its pods. They may still find no node. O(workloads). */
  public boolean isAdmitted() {
    return resizes.stream().allMatch(resize -> resize.quota().isEmpty());
  }
}
