package dev.headroom.estimator.internal.counting;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.GangMember;
import dev.headroom.core.Pod;
import dev.headroom.core.Workload;
import dev.headroom.estimator.PodGroup;
import dev.headroom.estimator.Preemption;
import dev.headroom.estimator.StopReason;
import dev.headroom.estimator.internal.eviction.Departures;
import dev.headroom.estimator.internal.scheduling.Gang;
import dev.headroom.estimator.internal.scheduling.NodeSource;
import dev.headroom.estimator.internal.scheduling.PodQueue;
import dev.headroom.estimator.internal.scheduling.PodRuns;
import dev.headroom.estimator.internal.scheduling.Scheduler;
import dev.headroom.estimator.internal.scheduling.Simulation;
import dev.headroom.estimator.quota.QuotaLimit;
import dev.headroom.estimator.replicas.ReplicaEstimate;
import dev.headroom.snapshot.Fork;
import dev.headroom.snapshot.internal.state.DeltaState;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Counts the copies of a pod that the scheduler would bind, given the gang that they join. */
public final class MemberCounter {
  private MemberCounter() {}

  /** Estimates, and leaves the simulation as it was, its preemptions included. */
  public static ReplicaEstimate alone(Simulation simulation, Pod pod) {
    try (Simulation own =
        new Simulation(simulation.snapshot(), simulation.checker(), simulation.deadline())) {
      return estimate(own, pod);
    }
  }

  /** Like {@link ReplicaCounter#estimate}, which answers for a pod that is in no gang. */
  public static ReplicaEstimate estimate(Simulation simulation, Pod pod) {
    GangMember member = GangMember.of(pod);
    if (member == null) {
      return ReplicaCounter.estimate(simulation, pod);
    }
    List<String> warnings = new ArrayList<>(simulation.checker().warnings(pod));
    warnings.addAll(Departures.settle(simulation));
    ReplicaEstimate loose;
    try (Fork unused = simulation.snapshot().openFork()) {
      ReplicaEstimate own = ReplicaCounter.estimate(simulation, pod);
      loose =
          new ReplicaEstimate(
              own.replicas(),
              own.nodes(),
              own.reasons(),
              own.quota(),
              own.stoppedBy(),
              List.copyOf(warnings),
              own.preemptions());
    }
    String key = member.role().topologyKey();
    if (loose.replicas() == 0
        || (key.isEmpty() && member.perGang() == 1 && member.minimum() <= 1)) {
      return loose;
    }
    try (Scheduler scheduler = Scheduler.firstFit(simulation, simulation.slots())) {
      return member.perGang() > 0
          ? inWholeGangs(scheduler, pod, member, loose)
          : inOneGang(scheduler, pod, member, loose);
    }
  }

  /** Other workloads' members are left aside, as the count is of this one alone. */
  private static ReplicaEstimate inWholeGangs(
      Scheduler scheduler, Pod pod, GangMember member, ReplicaEstimate loose) {
    int size = member.perGang();
    int minimum = Math.min(size, member.minimum());
    Pod alone =
        new GangMember(member.gang(), member.index(), size, minimum, member.role()).enrol(pod);
    int most =
        loose.quota().isPresent() || loose.stoppedBy().isPresent()
            ? loose.replicas() / size
            : Integer.MAX_VALUE;
    GangCounter gangs =
        GangCounter.ofGangs(scheduler, NodeSource.NONE, List.of(Workload.of(alone, size)), 1, most);
    return gangs.total() == most
        ? placed(scheduler, loose.reasons(), loose.quota(), loose.stoppedBy(), loose)
        : placed(scheduler, gangs.reasons(), Optional.empty(), gangs.stoppedBy(), loose);
  }

  /** The gang is offered as many copies as would fit without it, and takes what it can. */
  private static ReplicaEstimate inOneGang(
      Scheduler scheduler, Pod pod, GangMember member, ReplicaEstimate loose) {
    Simulation simulation = scheduler.simulation();
    int lacking = Gang.lacking(simulation, pod);
    if (loose.replicas() >= lacking && member.role().topologyKey().isEmpty()) {
      return loose;
    }
    if (loose.replicas() < lacking
        && (loose.quota().isPresent() || loose.stoppedBy().isPresent())) {
      return placed(scheduler, loose.reasons(), loose.quota(), loose.stoppedBy(), loose);
    }
    int offered = Math.min(ReplicaCounter.MAX_STEPS, Math.max(loose.replicas(), lacking));
    List<PodGroup> pods =
        List.of(PodGroup.ofAlike(ReplicaCounter.replicasOf(pod).subList(0, offered)));
    List<PodGroup> left = scheduler.place(new PodQueue(pods), NodeSource.NONE);
    if (left.isEmpty()) {
      Optional<StopReason> cut =
          offered < loose.replicas() ? Optional.of(StopReason.REPLICA_LIMIT) : loose.stoppedBy();
      return placed(scheduler, loose.reasons(), loose.quota(), cut, loose);
    }
    Map<String, Integer> reasons = scheduler.explain(left, List.of()).get(0).reasons();
    return placed(scheduler, reasons, Optional.empty(), simulation.deadline().stoppedBy(), loose);
  }

  private static ReplicaEstimate placed(
      Scheduler scheduler,
      Map<String, Integer> reasons,
      Optional<QuotaLimit> quota,
      Optional<StopReason> stoppedBy,
      ReplicaEstimate loose) {
    DeltaState state = scheduler.simulation().state();
    int[] bySlot = new int[state.slotLimit()];
    for (PodRuns.Slice<String> slice : scheduler.placements().slices()) {
      bySlot[requireNonNull(state.node(slice.tag())).slot()] += slice.count();
    }
    return new ReplicaEstimate(
        scheduler.placements().size(),
        CountsByNode.of(state, bySlot),
        reasons,
        quota,
        stoppedBy,
        loose.warnings(),
        preemptions(scheduler));
  }

  /** Each was numbered among the pods of one attempt, and is now among all that were placed. */
  private static List<Preemption> preemptions(Scheduler scheduler) {
    List<Preemption> all = new ArrayList<>();
    List<Pod> placed = scheduler.placements().expand((pod, node) -> pod);
    int before = 0;
    for (Preemption each : scheduler.simulation().preempted()) {
      before += placed.subList(before, placed.size()).indexOf(each.pod());
      all.add(
          new Preemption(each.pod(), each.node(), each.victims(), each.budgetViolations(), before));
    }
    return List.copyOf(all);
  }
}
