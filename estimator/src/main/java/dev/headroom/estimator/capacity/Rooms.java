package dev.headroom.estimator.capacity;

import dev.headroom.core.Pod;
import dev.headroom.core.PodAutoscaler;
import dev.headroom.estimator.Limits;
import dev.headroom.estimator.capacity.CapacityReport.Risk;
import dev.headroom.estimator.capacity.CapacityReport.Room;
import dev.headroom.estimator.internal.counting.QuotaCap;
import dev.headroom.estimator.internal.counting.ReplicaCounter;
import dev.headroom.estimator.internal.scheduling.Simulation;
import dev.headroom.estimator.internal.workloads.RunningWorkload;
import dev.headroom.estimator.quota.QuotaLimit;
import dev.headroom.estimator.quota.Quotas;
import dev.headroom.estimator.replicas.ReplicaEstimate;
import dev.headroom.estimator.replicas.ReplicaEstimator;
import dev.headroom.snapshot.Fork;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Set;

/** Counts each running workload's further replicas, and finds the autoscalers that want more. */
final class Rooms {
  /** Where copies must be placed to be counted, the count may stop once it is past this many. */
  private static final int ENOUGH = 50;

  private static final Comparator<Room> TIGHTEST_FIRST =
      Comparator.comparing(Room::atLeast)
          .thenComparingDouble(each -> (double) each.room() / Math.max(1, each.replicas()))
          .thenComparingInt(each -> -each.replicas());

  private final Simulation simulation;
  private final Findings findings;

  Rooms(Simulation simulation, Findings findings) {
    this.simulation = simulation;
    this.findings = findings;
  }

  /** Returns the room of each, the tightest first. */
  List<Room> count(Collection<RunningWorkload> workloads, Set<Pod> unplaced) {
    return workloads.stream()
        .filter(each -> each.canGrow() && !each.isGang() && Findings.isLasting(each.id))
        .filter(each -> each.replicas > 0 || each.autoscaler != null)
        .map(
            each ->
                count(
                    each,
                    (int) each.pods().stream().filter(pod -> !unplaced.contains(pod)).count()))
        .sorted(TIGHTEST_FIRST)
        .toList();
  }

  private Room count(RunningWorkload workload, int placed) {
    Pod model = workload.model();
    findings.unsimulated.addAll(simulation.checker().warnings(model));
    PodAutoscaler autoscaler = workload.autoscaler;
    int peak = autoscaler == null ? 0 : autoscaler.maxReplicas() - placed;
    int wanted = Math.max(workload.replicas, peak);
    QuotaCap quota = new QuotaCap(Quotas.limit(simulation.snapshot(), model));
    ReplicaCounter copies;
    try (Fork unused = simulation.snapshot().openFork()) {
      copies =
          ReplicaCounter.count(
              simulation,
              model,
              quota.most(Limits.DEFAULT),
              (int) Math.min(Integer.MAX_VALUE, Math.max(ENOUGH, wanted + 1L)));
    }
    int room = copies.total();
    boolean atLeast = quota.cutShort(room, copies.stoppedBy()).isPresent();
    String limit = room >= wanted ? "" : atLeast ? "the count stopped at a limit" : limitOf(model);
    if (autoscaler != null && room < peak) {
      findings.risks.add(
          new Risk(
              Risk.Kind.HPA_MAX,
              workload.id,
              peak - room,
              "",
              true,
              "%s of at most %s replicas fit: %s"
                  .formatted(placed + room, autoscaler.maxReplicas(), limit)));
    }
    return new Room(workload.id, workload.replicas, room, atLeast, limit);
  }

  private String limitOf(Pod model) {
    ReplicaEstimate next =
        new ReplicaEstimator(simulation.checker()).estimate(simulation.snapshot(), model);
    return next.quota().map(QuotaLimit::reason).orElseGet(() -> Findings.binding(next.reasons()));
  }
}
