package dev.headroom.estimator.gangs;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.GangMember;
import dev.headroom.core.Owner;
import dev.headroom.core.Pod;
import dev.headroom.core.Workload;
import dev.headroom.estimator.Limits;
import dev.headroom.estimator.PodGroup;
import dev.headroom.estimator.StopReason;
import dev.headroom.estimator.internal.counting.GangCounter;
import dev.headroom.estimator.internal.counting.QuotaCap;
import dev.headroom.estimator.internal.eviction.Departures;
import dev.headroom.estimator.internal.lifecycle.PodLifecycle;
import dev.headroom.estimator.internal.scheduling.Deadline;
import dev.headroom.estimator.internal.scheduling.Gang;
import dev.headroom.estimator.internal.scheduling.NodeSource;
import dev.headroom.estimator.internal.scheduling.PodQueue;
import dev.headroom.estimator.internal.scheduling.Scheduler;
import dev.headroom.estimator.internal.scheduling.Simulation;
import dev.headroom.estimator.quota.Quotas;
import dev.headroom.estimator.scaleup.ScaleUpPlan;
import dev.headroom.estimator.scaleup.ScaleUpPlanner;
import dev.headroom.estimator.scaleup.ScaleUpRequest;
import dev.headroom.estimator.scaleup.internal.expansion.DirectGrowth;
import dev.headroom.estimator.scaleup.internal.supply.NodeSupply;
import dev.headroom.estimator.sets.SetEstimate;
import dev.headroom.estimator.sets.SetEstimator;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.predicates.internal.framework.Profile;
import dev.headroom.snapshot.ClusterSnapshot;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Counts whole gangs, and places the parts of an object at once, under all filters and quotas.
 *
 * <p>Immutable and thread-safe; no method changes the snapshot. A count places gangs one after
 * another, in O(pods placed + nodes) where only resources and node rules apply. It stops with
 * {@link StopReason#REPLICA_LIMIT} after 100,000 pods, or after the gangs that are wanted if those
 * have more.
 */
public final class GangEstimator {
  private final PredicateChecker checker;
  private final Limits limits;
  private final ScaleUpRequest growth;

  /** Makes an estimator for the present nodes. */
  public GangEstimator(PredicateChecker checker, Limits limits) {
    this(checker, limits, ScaleUpRequest.builder().build());
  }

  /** Makes an estimator that may add nodes, by a request's groups, cluster limits and time. */
  public GangEstimator(PredicateChecker checker, Limits limits, ScaleUpRequest growth) {
    this.checker = checker;
    this.limits = limits;
    this.growth = growth;
  }

  /** Returns a count for each kind of gang among some workloads, but for gangs of one pod. */
  public List<GangEstimate> count(ClusterSnapshot snapshot, List<Workload> workloads) {
    Map<Gang.Id, List<Workload>> gangs = new LinkedHashMap<>();
    for (Workload workload : workloads) {
      if (workload.replicas() > 0 && GangMember.of(workload.template()) != null) {
        gangs
            .computeIfAbsent(Gang.Id.of(workload.template()), unused -> new ArrayList<>())
            .add(workload);
      }
    }
    return gangs.entrySet().stream()
        .filter(each -> !isPodByPod(each.getValue()))
        .map(each -> count(snapshot, each.getKey().gang(), each.getValue()))
        .toList();
  }

  private static boolean isPodByPod(List<Workload> gang) {
    GangMember member = requireNonNull(GangMember.of(gang.get(0).template()));
    return gang.size() == 1 && member.perGang() == 1 && member.role().topologyKey().isEmpty();
  }

  private GangEstimate count(ClusterSnapshot snapshot, Owner gang, List<Workload> workloads) {
    int wanted = 1;
    List<Workload> members = new ArrayList<>();
    for (Workload workload : workloads) {
      GangMember member = requireNonNull(GangMember.of(workload.template()));
      int size = member.perGang() == 0 ? workload.replicas() : member.perGang();
      wanted = Math.max(wanted, (workload.replicas() - 1) / size + 1);
      members.add(new Workload(workload.kind(), workload.template(), size));
    }
    QuotaCap quota = new QuotaCap(Quotas.limit(snapshot, members, List.of()));
    try (Simulation simulation = new Simulation(snapshot, checker, new Deadline(limits))) {
      NodeSupply supply =
          growth.groups().isEmpty() ? null : new NodeSupply(simulation, request().build());
      if (supply == null) {
        Departures.settle(simulation);
      }
      simulation.allowPreemption();
      try (Scheduler scheduler = Scheduler.firstFit(simulation, simulation.slots())) {
        DirectGrowth source = null;
        if (supply != null) {
          // The request has no pods, so these are those of the nodes that are leaving.
          scheduler.place(PodQueue.ofEach(supply.requestedPods()), NodeSource.NONE);
          source = new DirectGrowth(supply, scheduler, members.stream().map(PodGroup::of).toList());
        }
        GangCounter counter =
            GangCounter.ofGangs(
                scheduler,
                source == null ? NodeSource.NONE : source,
                members,
                wanted,
                quota.most(limits));
        int total = counter.total();
        Obstacle next =
            new Obstacle(
                counter.blocked().map(Workload::id),
                counter.reasons(),
                quota.reachedBy(total),
                quota.cutShort(total, counter.stoppedBy()),
                source == null || counter.blocked().isEmpty()
                    ? List.of()
                    : List.copyOf(source.limitsMet()));
        List<GangEstimate.Placed> placed =
            IntStream.range(0, total)
                .mapToObj(
                    copy ->
                        new GangEstimate.Placed(
                            counter.nodes(copy), counter.domains(copy), counter.preemptions(copy)))
                .toList();
        return new GangEstimate(
            gang, List.copyOf(members), wanted, placed, scheduler.opened().size(), next);
      }
    }
  }

  private ScaleUpRequest.Builder request() {
    return ScaleUpRequest.builder()
        .groups(growth.groups())
        .clusterLimits(growth.clusterLimits())
        .now(growth.now());
  }

  /** Returns what keeps all the replicas of some workloads from running at once, if anything. */
  public Optional<Obstacle> together(ClusterSnapshot snapshot, List<Workload> parts) {
    SetEstimate set =
        new SetEstimator(checker, limits.withMaxReplicas(1)).estimate(snapshot, parts);
    if (set.sets() > 0 || (set.quota().isEmpty() && fitsByPreempting(snapshot, parts))) {
      return Optional.empty();
    }
    if (growth.groups().isEmpty() || set.quota().isPresent()) {
      return Optional.of(
          new Obstacle(
              set.blocked().map(Workload::id),
              set.reasons(),
              set.quota(),
              set.stoppedBy(),
              List.of()));
    }
    if (parts.stream().mapToLong(Workload::replicas).sum() > ScaleUpPlanner.MAX_REPLICAS) {
      Optional<StopReason> tooMany = Optional.of(StopReason.REPLICA_LIMIT);
      return Optional.of(new Obstacle(Optional.empty(), Map.of(), set.quota(), tooMany, List.of()));
    }
    ScaleUpRequest request =
        request().workloads(parts).allOrNothing(true).expendableBelow(Integer.MIN_VALUE).build();
    ScaleUpPlan plan =
        ScaleUpPlanner.builder(checker).limits(limits).build().plan(snapshot, request);
    return plan.unschedulable().stream()
        // The plan also moves the pods of nodes that are leaving, which are no parts.
        .filter(each -> snapshot.nodeOf(each.pod().namespace(), each.pod().name()).isEmpty())
        // Pods that had a place, and were only withdrawn with the rest, have no reasons.
        .min(Comparator.comparing(each -> each.reasons().isEmpty()))
        .map(
            left ->
                new Obstacle(
                    Optional.of(left.pod().id()),
                    left.reasons(),
                    Optional.empty(),
                    Optional.empty(),
                    plan.stoppedBy()));
  }

  private boolean fitsByPreempting(ClusterSnapshot snapshot, List<Workload> parts) {
    if (!Profile.of(checker).isPreempting()) {
      return false;
    }
    try (Simulation simulation = new Simulation(snapshot, checker, new Deadline(limits))) {
      Departures.settle(simulation);
      simulation.allowPreemption();
      try (Scheduler scheduler = Scheduler.firstFit(simulation, simulation.slots())) {
        List<Workload> set = parts.stream().filter(part -> part.replicas() > 0).toList();
        return GangCounter.ofSets(scheduler, set, 1).total() > 0;
      }
    }
  }

  /** Returns the reasons of the template of each workload of which not one gang fits. */
  public Map<Pod, Map<String, Integer>> refusedWorkloads(
      ClusterSnapshot snapshot, List<Workload> workloads) {
    Map<Pod, Map<String, Integer>> refused = new HashMap<>();
    for (GangEstimate gang :
        new GangEstimator(checker, limits.withMaxReplicas(1), growth).count(snapshot, workloads)) {
      Map<String, Integer> reasons =
          gang.next()
              .quota()
              .map(quota -> Map.of(quota.reason(), snapshot.nodeCount()))
              .orElse(gang.next().reasons());
      if (gang.placed().isEmpty() && !reasons.isEmpty()) {
        gang.members().forEach(member -> refused.put(member.template(), reasons));
      }
    }
    return refused;
  }

  /**
   * Tries each gang among some waiting pods by itself, on the present nodes. Returns the reasons of
   * every member of those that fall short of their minimum.
   */
  public Map<Pod, Map<String, Integer>> refused(ClusterSnapshot snapshot, List<Pod> pods) {
    List<Pod> members =
        pods.stream()
            .filter(pod -> GangMember.of(pod) != null && !PodLifecycle.isGated(pod))
            .toList();
    if (members.isEmpty()) {
      return Map.of();
    }
    Map<Pod, Map<String, Integer>> refused = new HashMap<>();
    try (Simulation simulation = new Simulation(snapshot, checker, new Deadline(limits));
        Scheduler scheduler = Scheduler.firstFit(simulation, simulation.slots())) {
      for (List<PodGroup> gang : Gang.among(simulation.group(members, List.of())).values()) {
        scheduler.tryOut(
            () -> {
              List<PodGroup> left = scheduler.place(new PodQueue(gang), NodeSource.NONE);
              if (scheduler.placements().size() == 0) {
                scheduler.explain(left, List.of()).forEach(u -> refused.put(u.pod(), u.reasons()));
              }
            });
      }
    }
    return refused;
  }
}
