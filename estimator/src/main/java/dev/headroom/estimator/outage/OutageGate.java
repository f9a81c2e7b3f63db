package dev.headroom.estimator.outage;

import dev.headroom.core.Pod;
import dev.headroom.estimator.Unplaced;
import dev.headroom.estimator.WorkloadId;
import dev.headroom.estimator.outage.OutageVerdict.BrokenBudget;
import dev.headroom.estimator.outage.OutageVerdict.Excuse;
import dev.headroom.estimator.outage.OutageVerdict.Impact;
import dev.headroom.estimator.outage.OutageVerdict.Replicas;
import dev.headroom.snapshot.ClusterView;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Says what outages do to each workload, and which of them are acceptable.
 *
 * <pre>{@code
 * OutageVerdict verdict =
 *     OutageGate.DEFAULT.failingOnBrokenBudget(true).exempting(List.of("batch/*"))
 *         .judge(snapshot, simulator.each(snapshot, Labels.ZONE));
 * }</pre>
 *
 * <p>Immutable and thread-safe.
 */
public final class OutageGate {
  /** Fails an outage that strands a pod, and no other, as {@link OutageReport#survivesAll} does. */
  public static final OutageGate DEFAULT = new OutageGate(false, false, false, false, Map.of());

  private final boolean failsOnBrokenBudget;
  private final boolean failsOnNoneLeft;
  private final boolean countsOnAutoscaler;
  private final boolean exemptsZonalVolumes;
  private final Map<String, Predicate<WorkloadId>> exempt;

  private OutageGate(
      boolean failsOnBrokenBudget,
      boolean failsOnNoneLeft,
      boolean countsOnAutoscaler,
      boolean exemptsZonalVolumes,
      Map<String, Predicate<WorkloadId>> exempt) {
    this.failsOnBrokenBudget = failsOnBrokenBudget;
    this.failsOnNoneLeft = failsOnNoneLeft;
    this.countsOnAutoscaler = countsOnAutoscaler;
    this.exemptsZonalVolumes = exemptsZonalVolumes;
    this.exempt = exempt;
  }

  /** Sets whether an outage fails if it leaves a disruption budget fewer pods than it wants. */
  public OutageGate failingOnBrokenBudget(boolean value) {
    return new OutageGate(value, failsOnNoneLeft, countsOnAutoscaler, exemptsZonalVolumes, exempt);
  }

  /** Sets whether an outage fails if it takes a workload's last ready pod, however briefly. */
  public OutageGate failingOnNoneLeft(boolean value) {
    return new OutageGate(
        failsOnBrokenBudget, value, countsOnAutoscaler, exemptsZonalVolumes, exempt);
  }

  /** Sets whether a stranded pod passes if the scenario's recovery plan has a place for it. */
  public OutageGate countingOnAutoscaler(boolean value) {
    return new OutageGate(failsOnBrokenBudget, failsOnNoneLeft, value, exemptsZonalVolumes, exempt);
  }

  /**
   * Sets whether a stranded pod passes if only lost nodes can reach one of its bound volumes. It
   * still counts as lost to its workload and its budget, so that a quorum can be checked.
   */
  public OutageGate exemptingZonalVolumes(boolean value) {
    return new OutageGate(failsOnBrokenBudget, failsOnNoneLeft, countsOnAutoscaler, value, exempt);
  }

  /**
   * Sets the workloads whose fate fails no outage. Their pods still take room.
   *
   * @param patterns as {@link WorkloadId#matching} takes them
   * @throws IllegalArgumentException if one is malformed
   */
  public OutageGate exempting(List<String> patterns) {
    Map<String, Predicate<WorkloadId>> parsed = new LinkedHashMap<>();
    patterns.forEach(pattern -> parsed.put(pattern, WorkloadId.matching(pattern)));
    return new OutageGate(
        failsOnBrokenBudget, failsOnNoneLeft, countsOnAutoscaler, exemptsZonalVolumes, parsed);
  }

  /**
   * Judges a report. O(the cluster's pods + the pods displaced).
   *
   * @param cluster as it was when the report was made
   */
  public OutageVerdict judge(ClusterView cluster, OutageReport report) {
    Census census = new Census(cluster, id -> exempt.values().stream().anyMatch(is -> is.test(id)));
    List<String> warnings =
        exempt.entrySet().stream()
            .filter(pattern -> census.workloads().noneMatch(pattern.getValue()))
            .map(pattern -> "the exemption " + pattern.getKey() + " matches no running workload")
            .toList();
    return new OutageVerdict(
        report,
        report.scenarios().stream().map(scenario -> judge(cluster, census, scenario)).toList(),
        warnings);
  }

  private Impact judge(ClusterView cluster, Census census, OutageReport.Scenario scenario) {
    Set<Pod> recovered = new HashSet<>();
    scenario
        .recovery()
        .ifPresent(plan -> plan.placements().forEach(placed -> recovered.add(placed.pod())));
    LostVolumes volumes = new LostVolumes(cluster, scenario.lostNodes());
    Map<Pod, Excuse> excused = new HashMap<>();
    for (Unplaced stranded : scenario.stranded()) {
      Pod pod = stranded.pod();
      if (census.isExempt(pod)) {
        excused.put(pod, Excuse.EXEMPT);
      } else if (countsOnAutoscaler && recovered.contains(pod)) {
        excused.put(pod, Excuse.AUTOSCALER);
      } else if (exemptsZonalVolumes && volumes.hold(pod)) {
        excused.put(pod, Excuse.ZONAL_VOLUME);
      }
    }
    Census.Losses losses = census.after(scenario, recovered);
    List<Replicas> workloads = losses.workloads();
    List<BrokenBudget> broken = losses.brokenBudgets();
    boolean fails =
        scenario.stranded().stream().anyMatch(each -> !excused.containsKey(each.pod()))
            || (failsOnBrokenBudget && broken.stream().anyMatch(budget -> !budget.exempt()))
            || (failsOnNoneLeft
                && workloads.stream().anyMatch(each -> each.hasNoneLeft() && !each.exempt()));
    return new Impact(scenario, workloads, broken, Map.copyOf(excused), !fails);
  }
}
