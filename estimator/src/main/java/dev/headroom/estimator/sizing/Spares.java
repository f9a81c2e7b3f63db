package dev.headroom.estimator.sizing;

import dev.headroom.core.LabelSelector;
import dev.headroom.core.Labels;
import dev.headroom.core.NodeGroup;
import dev.headroom.core.Resources;
import dev.headroom.estimator.Limits;
import dev.headroom.estimator.NewVolumes;
import dev.headroom.estimator.Placement;
import dev.headroom.estimator.Unplaced;
import dev.headroom.estimator.outage.OutageReport;
import dev.headroom.estimator.outage.OutageSimulator;
import dev.headroom.estimator.scaleup.ReachedLimit;
import dev.headroom.estimator.scaleup.ScaleUpPlan;
import dev.headroom.estimator.scaleup.ScaleUpPlanner;
import dev.headroom.estimator.scaleup.ScaleUpRequest;
import dev.headroom.estimator.scaleup.internal.supply.GrowableGroup;
import dev.headroom.estimator.scaleup.internal.supply.RemainingGrowth;
import dev.headroom.snapshot.ClusterSnapshot;
import dev.headroom.snapshot.Fork;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;

/**
 * Adds spare nodes to a plan until no outage strands a pod that a new node could take. Each round
 * sets the planned cluster up, loses every domain in turn, and buys what a recovery would.
 */
final class Spares {
  /** The second round seldom buys anything. */
  private static final int MOST_ROUNDS = 8;

  private final PlannedNodes nodes;
  private final ClusterSnapshot snapshot;
  private final UtilizationCap cap;
  private final ScaleUpPlanner planner;
  private final OutageSimulator simulator;
  private final List<String> labels;

  /** The pods that no new node would save, each with the label whose outage strands it. */
  private final Set<List<String>> hopeless = new HashSet<>();

  private final List<Unplaced> unschedulable = new ArrayList<>();
  private List<Placement> placements = List.of();

  Spares(
      PlannedNodes nodes,
      UtilizationCap cap,
      ScaleUpPlanner planner,
      Limits limits,
      List<String> labels) {
    this.nodes = nodes;
    this.snapshot = nodes.simulation().snapshot();
    this.cap = cap;
    this.planner = planner;
    this.simulator = new OutageSimulator(nodes.simulation().checker(), limits);
    this.labels = labels;
  }

  /**
   * Returns a plan with its spares.
   *
   * @param unrestricted the plan among all the groups, whose bounds hold
   */
  Sizing addTo(ScaleUpPlan plan, ScaleUpPlan unrestricted) {
    unschedulable.addAll(plan.unschedulable());
    buyPlanned(plan);
    for (int round = 1; ; round++) {
      try (Fork unused = snapshot.openFork()) {
        setUp();
        Map<String, OutageReport> outages = new LinkedHashMap<>();
        if (snapshot.nodeCount() > 0) {
          labels.forEach(label -> outages.put(label, simulator.each(snapshot, label)));
        }
        int before = nodes.purchases().size();
        if (round < MOST_ROUNDS) {
          outages.forEach(this::buySpares);
        }
        if (nodes.purchases().size() == before) {
          return result(plan, unrestricted, outages);
        }
      }
    }
  }

  /** Levels the domains of the first label that is no host's, unless the plan then fails. */
  private void buyPlanned(ScaleUpPlan plan) {
    Optional<String> levelled =
        labels.stream().filter(label -> !label.equals(Labels.HOSTNAME)).findFirst();
    if (levelled.isPresent()) {
      Map<String, PlannedNodes.Purchase> bought =
          new DomainLevels(nodes, levelled.get()).buy(plan, null);
      placements = renamed(plan, bought);
      try (Fork unused = snapshot.openFork()) {
        nodes.purchases().forEach(nodes::add);
        if (bought.size() == plan.newNodes().size() && replays()) {
          return;
        }
      }
      nodes.cancelAll();
    }
    Map<String, PlannedNodes.Purchase> bought = new HashMap<>();
    plan.newNodes()
        .forEach(added -> bought.put(added.node().name(), nodes.buy(nodes.groupOf(added), false)));
    placements = renamed(plan, bought);
  }

  private static List<Placement> renamed(
      ScaleUpPlan plan, Map<String, PlannedNodes.Purchase> bought) {
    return plan.placements().stream()
        .map(
            each -> {
              PlannedNodes.Purchase node = bought.get(each.node());
              return node == null ? each : new Placement(each.pod(), node.name());
            })
        .toList();
  }

  /** A spare node is one more domain to spread over, so the pods may have to be placed afresh. */
  private void setUp() {
    nodes.purchases().forEach(nodes::add);
    if (nodes.purchases().stream().anyMatch(PlannedNodes.Purchase::spare) && !replays()) {
      ScaleUpRequest again =
          ScaleUpRequest.builder()
              .pods(placements.stream().map(Placement::pod).toList())
              .expendableBelow(Integer.MIN_VALUE)
              .now(nodes.request().now())
              .build();
      ScaleUpPlan plan = cap.plan(snapshot, again);
      placements = plan.placements();
      unschedulable.addAll(plan.unschedulable());
    }
    NewVolumes.addTo(snapshot, placements);
    placements.forEach(each -> snapshot.forceAddPod(each.pod(), each.node()));
  }

  private boolean replays() {
    try (Fork unused = snapshot.openFork()) {
      for (Placement each : placements) {
        if (nodes.simulation().checker().check(snapshot, each.pod(), each.node()).isPresent()) {
          return false;
        }
        snapshot.forceAddPod(each.pod(), each.node());
      }
      return true;
    }
  }

  /** The worst outage goes first, since its spares may serve the others too. */
  private void buySpares(String label, OutageReport report) {
    List<OutageReport.Scenario> worstFirst = new ArrayList<>(report.scenarios());
    worstFirst.sort(Comparator.comparingLong(Spares::strandedCpu).reversed());
    DomainLevels levels = new DomainLevels(nodes, label);
    for (OutageReport.Scenario outage : worstFirst) {
      if (outage.stranded().stream()
          .allMatch(each -> hopeless.contains(List.of(label, each.pod().id())))) {
        continue;
      }
      simulator
          .withRecovery(planner, growable(), nodes.request().now())
          .lose(snapshot, outage.name(), LabelSelector.of(label, outage.name()))
          .scenarios()
          .stream()
          .flatMap(again -> again.recovery().stream())
          .forEach(
              recovery -> {
                recovery
                    .unschedulable()
                    .forEach(each -> hopeless.add(List.of(label, each.pod().id())));
                levels.buy(recovery, outage.name()).values().forEach(nodes::add);
              });
    }
  }

  private static long strandedCpu(OutageReport.Scenario outage) {
    return outage.stranded().stream()
        .mapToLong(each -> each.pod().spec().requests().get(Resources.CPU))
        .sum();
  }

  /** The nodes that were on their way are in the cluster by now. */
  private List<NodeGroup> growable() {
    return nodes.groups().stream()
        .filter(nodes::hasRoom)
        .map(GrowableGroup::group)
        .map(group -> group.targetSize() == 0 ? group : group.toBuilder().targetSize(0).build())
        .toList();
  }

  private Sizing result(
      ScaleUpPlan plan, ScaleUpPlan unrestricted, Map<String, OutageReport> outages) {
    Set<ReachedLimit> stoppedBy = new LinkedHashSet<>(plan.stoppedBy());
    Set<String> warnings = new LinkedHashSet<>(plan.warnings());
    for (OutageReport report : outages.values()) {
      warnings.addAll(report.warnings());
      Limits limits = nodes.simulation().deadline().limits();
      report
          .stoppedBy()
          .ifPresent(reason -> stoppedBy.add(RemainingGrowth.limitFor(reason, limits)));
      if (!report.survivesAll()) {
        stoppedBy.addAll(nodes.reached());
      }
    }
    OptionalDouble cost = nodes.cost();
    return new Sizing(
        new ScaleUpPlan(
            nodes.purchases().stream().map(nodes::describe).toList(),
            unrestricted.lowerBound(),
            cost,
            cost.isPresent() ? OptionalDouble.of(unrestricted.costLowerBound().orElse(0)) : cost,
            nodes.growth(),
            placements,
            List.copyOf(unschedulable),
            List.copyOf(stoppedBy),
            plan.decisions(),
            plan.setAside(),
            nodes.upcoming(),
            List.copyOf(warnings)),
        nodes.purchases().stream()
            .filter(PlannedNodes.Purchase::spare)
            .map(nodes::describe)
            .toList(),
        outages);
  }
}
