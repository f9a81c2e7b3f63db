package dev.headroom.estimator.sets;

import dev.headroom.core.Workload;
import dev.headroom.estimator.Preemption;
import dev.headroom.estimator.StopReason;
import dev.headroom.estimator.quota.QuotaLimit;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * How many more whole sets fit, and what stops the next one.
 *
 * @param blocked the component that found no node in the next set, if the nodes are what binds
 * @param reasons the number of nodes that give each refusal to that component
 * @param quota the quota that admits no more sets, if that is what binds
 * @param stoppedBy the limit that ended the count, if one did; more may then fit
 * @param warnings what the components use that is not simulated
 * @param preemptions what the sets cost, in their order, if the checker is preempting
 */
public record SetEstimate(
    int sets,
    Optional<Workload> blocked,
    Map<String, Integer> reasons,
    Optional<QuotaLimit> quota,
    Optional<StopReason> stoppedBy,
    List<String> warnings,
    List<Preemption> preemptions) {
  /** Makes an estimate in which nothing is preempted. */
  public SetEstimate(
      int sets,
      Optional<Workload> blocked,
      Map<String, Integer> reasons,
      Optional<QuotaLimit> quota,
      Optional<StopReason> stoppedBy,
      List<String> warnings) {
    this(sets, blocked, reasons, quota, stoppedBy, warnings, List.of());
  }
}
