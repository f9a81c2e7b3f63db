package dev.headroom.estimator.capacity;

import dev.headroom.core.Cluster;
import dev.headroom.core.ClusterObjects;
import dev.headroom.core.Controller;
import dev.headroom.core.Node;
import dev.headroom.core.Pod;
import dev.headroom.core.PodAutoscaler;
import dev.headroom.estimator.Headroom;
import dev.headroom.estimator.Limits;
import dev.headroom.estimator.WorkloadId;
import dev.headroom.estimator.capacity.CapacityReport.Area;
import dev.headroom.estimator.capacity.CapacityReport.Pending;
import dev.headroom.estimator.capacity.CapacityReport.Risk;
import dev.headroom.estimator.capacity.CapacityReport.Room;
import dev.headroom.estimator.capacity.CapacityReport.Savings;
import dev.headroom.estimator.capacity.CapacityReport.ZoneLoss;
import dev.headroom.estimator.consolidation.ConsolidationPlan;
import dev.headroom.estimator.consolidation.ConsolidationRequest;
import dev.headroom.estimator.consolidation.internal.Consolidation;
import dev.headroom.estimator.internal.eviction.Departures;
import dev.headroom.estimator.internal.lifecycle.PodLifecycle;
import dev.headroom.estimator.internal.scheduling.Deadline;
import dev.headroom.estimator.internal.scheduling.PodWarnings;
import dev.headroom.estimator.internal.scheduling.Simulation;
import dev.headroom.estimator.internal.workloads.RunningWorkloads;
import dev.headroom.estimator.scaledown.ScaleDownRequest;
import dev.headroom.estimator.scaleup.NodeGroups;
import dev.headroom.estimator.scaleup.ScaleUpPlan;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.snapshot.ClusterSnapshot;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Surveys a cluster: its room by pool, zone and workload, its risks, and what it could save.
 *
 * <pre>{@code
 * CapacityReport report = new CapacityReporter(PredicateChecker.standard()).report(cluster);
 * }</pre>
 *
 * <p><b>Threading.</b> Immutable and thread-safe. An interrupt ends a report with a {@link
 * java.util.concurrent.CancellationException}.
 *
 * <p><b>Cost.</b> A count for each workload, an outage for each zone, a scale-down, and a fixed
 * amount of work on rollouts and cheaper nodes. It reads no clock, so one input has one report.
 */
public final class CapacityReporter {
  /** The search for cheaper nodes ends once it has planned for this many pods. */
  private static final int CONSOLIDATION_EFFORT = 2_000;

  private final PredicateChecker checker;
  private final Function<Node, String> poolOf;

  /** Makes a reporter that finds a node's pool by {@link NodeGroups#poolOf}. */
  public CapacityReporter(PredicateChecker checker) {
    this(checker, NodeGroups::poolOf);
  }

  private CapacityReporter(PredicateChecker checker, Function<Node, String> poolOf) {
    this.checker = checker;
    this.poolOf = poolOf;
  }

  /** Returns a reporter for which a node's pool is the value of a label. */
  public CapacityReporter withPoolLabel(String key) {
    return new CapacityReporter(checker, node -> node.labels().getOrDefault(key, ""));
  }

  /** Returns a cluster's report, without savings. */
  public CapacityReport report(Cluster cluster) {
    return report(cluster, ScaleDownRequest.builder().build());
  }

  /**
   * Returns a cluster's report.
   *
   * @param rules for the savings, as {@link ConsolidationRequest#of} takes them; they should have
   *     the cluster's pending pods
   */
  public CapacityReport report(Cluster cluster, ScaleDownRequest rules) {
    Findings findings = new Findings();
    Headroom headroom = Headroom.of(cluster, checker);
    Optional<Savings> savings = savings(headroom.snapshot(), rules, findings);
    List<Pod> pending = cluster.pendingPods();
    ScaleUpPlan plan = headroom.deploy(pending, List.of(), Limits.DEFAULT, rules.now());
    findings.warnings.addAll(plan.warnings());
    findings.unsimulated.addAll(
        new PodWarnings(checker)
            .addAll(pending.stream().filter(pod -> !PodLifecycle.isGated(pod)).toList())
            .toList());
    findings.risks.addAll(unschedulable(plan, cluster.objects()));
    List<Pod> left =
        pending.stream()
            .filter(pod -> headroom.snapshot().nodeOf(pod.namespace(), pod.name()).isEmpty())
            .toList();
    try (Simulation simulation = open(headroom.snapshot())) {
      findings.risks.addAll(BlockedDrains.in(simulation.snapshot()));
      Losses losses = new Losses(simulation, findings);
      List<ZoneLoss> zones = losses.ofZones();
      losses.ofHosts();
      findings.warnings.addAll(Departures.settle(simulation));
      RunningWorkloads running = new RunningWorkloads(cluster);
      findings.warnings.addAll(cluster.pods().isEmpty() ? List.of() : running.doubts(List.of()));
      List<Room> rooms = new Rooms(simulation, findings).count(running.all(), Set.copyOf(left));
      findings.risks.addAll(Surges.in(simulation, rooms, left));
      findings.warnings.removeAll(findings.unsimulated);
      List<Area> areas = Areas.of(simulation.snapshot(), poolOf);
      return new CapacityReport(
          areas,
          rooms,
          new Pending(
              pending.size() - left.size(), plan.setAside().size(), plan.unschedulable().size()),
          zones,
          findings.worstFirst(),
          unknownRisks(cluster, areas),
          savings,
          List.copyOf(findings.warnings),
          List.copyOf(findings.unsimulated));
    }
  }

  private static List<Risk.Kind> unknownRisks(Cluster cluster, List<Area> areas) {
    List<Risk.Kind> unknown = new ArrayList<>();
    if (areas.stream().anyMatch(area -> area.zone().isEmpty())) {
      unknown.add(Risk.Kind.ZONE_LOSS);
    }
    ClusterObjects objects = cluster.objects();
    if (cluster.pods().stream().anyMatch(pod -> pod.controller() != null)
        && objects.list(Controller.class).isEmpty()
        && objects.list(PodAutoscaler.class).isEmpty()) {
      unknown.add(Risk.Kind.HPA_MAX);
    }
    return unknown;
  }

  private Simulation open(ClusterSnapshot snapshot) {
    return new Simulation(snapshot, checker, new Deadline(Limits.DEFAULT));
  }

  private static List<Risk> unschedulable(ScaleUpPlan plan, ClusterObjects objects) {
    return plan.unschedulable().stream()
        .collect(Collectors.groupingBy(each -> WorkloadId.of(each.pod(), objects)))
        .entrySet()
        .stream()
        .map(
            own ->
                new Risk(
                    Risk.Kind.PENDING,
                    own.getKey(),
                    own.getValue().size(),
                    "",
                    true,
                    Findings.binding(own.getValue().get(0).reasons())))
        .toList();
  }

  private Optional<Savings> savings(
      ClusterSnapshot snapshot, ScaleDownRequest rules, Findings findings) {
    if (rules.groups().stream().allMatch(group -> group.pricePerHour() == null)) {
      return Optional.empty();
    }
    try (Simulation simulation = open(snapshot)) {
      Consolidation search =
          new Consolidation(simulation, ConsolidationRequest.of(rules))
              .withEffort(CONSOLIDATION_EFFORT);
      ConsolidationPlan plan = search.plan();
      if (plan.costPerHourBefore().isEmpty()) {
        return Optional.empty();
      }
      if (!plan.unpriced().isEmpty()) {
        findings.warnings.add(
            "the costs leave out the nodes that have no price (%s of %s), such as %s"
                .formatted(plan.unpriced().size(), snapshot.nodeCount(), plan.unpriced().get(0)));
      }
      double cost = plan.costPerHourBefore().orElseThrow();
      return Optional.of(
          new Savings(
              cost,
              less(cost, plan.costPerHour()),
              less(cost, plan.costLowerBound()),
              search.wasCutShort(),
              plan.steps().stream().mapToInt(step -> step.remove().size()).sum(),
              plan.steps().stream().mapToInt(step -> step.add().size()).sum(),
              plan.moves()));
    }
  }

  /** Subtracts in decimal, so that no rounding error shows. */
  private static double less(double cost, OptionalDouble after) {
    return Math.max(
        0,
        BigDecimal.valueOf(cost).subtract(BigDecimal.valueOf(after.orElseThrow())).doubleValue());
  }
}
