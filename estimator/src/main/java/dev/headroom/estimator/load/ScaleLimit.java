package dev.headroom.estimator.load;

import dev.headroom.estimator.StopReason;
import dev.headroom.estimator.Unplaced;
import dev.headroom.estimator.WorkloadId;
import dev.headroom.estimator.quota.QuotaLimit;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * How far the workloads can grow together on the present nodes. Factors are rounded down to two
 * decimal places. Immutable.
 *
 * @param factor up to which every new pod runs. With no ceiling, the search stopped there
 * @param workloads how many grow
 * @param newPods how many pods that factor adds
 * @param ceilings the first workloads to stop, in their order. The others go on growing
 * @param firstAutoscaler the first workload that its autoscaler's maximum would stop, if any
 * @param stoppedBy present if a limit on the simulation came before the depth asked for
 */
public record ScaleLimit(
    double factor,
    int workloads,
    int newPods,
    List<Ceiling> ceilings,
    Optional<AutoscalerCeiling> firstAutoscaler,
    Optional<StopReason> stoppedBy,
    List<String> warnings,
    List<String> unsimulated) {
  /**
   * Where one workload stops.
   *
   * @param before its replicas now
   * @param replicas those that it reaches
   * @param quota the quota that refuses its next pod, if one does
   * @param reasons otherwise the nodes' refusals of that pod, as in {@link Unplaced}
   */
  public record Ceiling(
      WorkloadId workload,
      double factor,
      int before,
      int replicas,
      Optional<QuotaLimit> quota,
      Map<String, Integer> reasons) {}

  /** The factor at which a workload reaches its autoscaler's maximum. */
  public record AutoscalerCeiling(WorkloadId workload, double factor, int maxReplicas) {}
}
