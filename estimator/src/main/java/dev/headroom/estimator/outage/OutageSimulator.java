package dev.headroom.estimator.outage;

import dev.headroom.core.LabelSelector;
import dev.headroom.core.NodeGroup;
import dev.headroom.core.Pod;
import dev.headroom.estimator.Limits;
import dev.headroom.estimator.ProgressListener;
import dev.headroom.estimator.internal.scheduling.Deadline;
import dev.headroom.estimator.internal.scheduling.Simulation;
import dev.headroom.estimator.scaleup.ClusterLimits;
import dev.headroom.estimator.scaleup.ScaleUpPlan;
import dev.headroom.estimator.scaleup.ScaleUpPlanner;
import dev.headroom.estimator.scaleup.ScaleUpRequest;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.snapshot.ClusterSnapshot;
import dev.headroom.snapshot.internal.nodes.NodeState;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Simulates the loss of nodes. Their pods look for new places, highest priority first. If the
 * checker is {@linkplain PredicateChecker#preempting preempting}, they may evict lower pods, which
 * look for places in their turn. The failed nodes stay in the cluster as tainted topology domains,
 * so a spread constraint can strand pods for which there is room.
 *
 * <p>Immutable and thread-safe. The cost is a few microseconds for each displaced pod, and O(nodes)
 * for each kind of pod that is stranded.
 */
public final class OutageSimulator {
  private record Recovery(
      ScaleUpPlanner planner,
      List<NodeGroup> groups,
      ClusterLimits clusterLimits,
      @Nullable Instant now) {}

  private record Outage(String name, LabelSelector selector, List<NodeState> nodes) {}

  private final PredicateChecker checker;
  private final Limits limits;
  private final @Nullable Recovery recovery;
  private final ProgressListener progress;
  private final boolean explains;

  /** Makes a simulator with no limit on time. */
  public OutageSimulator(PredicateChecker checker) {
    this(checker, Limits.DEFAULT);
  }

  /** Makes a simulator that leaves out the scenarios for which there is no time. */
  public OutageSimulator(PredicateChecker checker, Limits limits) {
    this(checker, limits, null, ProgressListener.NONE, true);
  }

  private OutageSimulator(
      PredicateChecker checker,
      Limits limits,
      @Nullable Recovery recovery,
      ProgressListener progress,
      boolean explains) {
    this.explains = explains;
    this.checker = checker;
    this.limits = limits;
    this.recovery = recovery;
    this.progress = progress;
  }

  /**
   * Returns a simulator that also plans new nodes for stranded pods. A group whose new nodes would
   * be part of the outage, such as one in the lost zone, is not used.
   *
   * @param now see {@link ScaleUpRequest#now}
   */
  public OutageSimulator withRecovery(
      ScaleUpPlanner planner, List<NodeGroup> groups, @Nullable Instant now) {
    return withRecovery(planner, groups, ClusterLimits.NONE, now);
  }

  /** Likewise, within limits on the whole cluster. The lost nodes count towards them. */
  public OutageSimulator withRecovery(
      ScaleUpPlanner planner,
      List<NodeGroup> groups,
      ClusterLimits clusterLimits,
      @Nullable Instant now) {
    return new OutageSimulator(
        checker,
        limits,
        new Recovery(planner, List.copyOf(groups), clusterLimits, now),
        progress,
        explains);
  }

  /** Returns a simulator that reports each scenario done. */
  public OutageSimulator withProgress(ProgressListener listener) {
    return new OutageSimulator(checker, limits, recovery, listener, explains);
  }

  /**
   * Returns a simulator whose stranded pods have no reasons. That spares it O(nodes) for each kind
   * of them, which is most of the cost of a zone's loss.
   */
  public OutageSimulator withoutReasons() {
    return new OutageSimulator(checker, limits, recovery, progress, false);
  }

  /**
   * Loses all the nodes that match a selector at once.
   *
   * @param name what to call the scenario
   * @throws IllegalArgumentException if no node matches, since surviving that would prove nothing
   */
  public OutageReport lose(ClusterSnapshot snapshot, String name, LabelSelector selector) {
    try (Simulation simulation = new Simulation(snapshot, checker, new Deadline(limits))) {
      List<NodeState> nodes =
          simulation.state().nodes().stream()
              .filter(node -> selector.matches(node.node().labels()))
              .toList();
      if (nodes.isEmpty()) {
        throw new IllegalArgumentException("no node matches " + name);
      }
      return simulate(simulation, List.of(new Outage(name, selector, nodes)), new ArrayList<>());
    }
  }

  /**
   * Loses the nodes with each value of a label in turn, in the order of the values.
   *
   * @throws IllegalArgumentException if no node has the label
   */
  public OutageReport each(ClusterSnapshot snapshot, String label) {
    try (Simulation simulation = new Simulation(snapshot, checker, new Deadline(limits))) {
      Map<String, List<NodeState>> byValue = new TreeMap<>();
      int unlabelled = 0;
      for (NodeState node : simulation.state().nodes()) {
        String value = node.label(label);
        if (value == null) {
          unlabelled++;
        } else {
          byValue.computeIfAbsent(value, unused -> new ArrayList<>()).add(node);
        }
      }
      if (byValue.isEmpty()) {
        throw new IllegalArgumentException("no node has the label " + label);
      }
      List<Outage> outages = new ArrayList<>();
      byValue.forEach(
          (value, nodes) -> outages.add(new Outage(value, LabelSelector.of(label, value), nodes)));
      List<String> warnings = new ArrayList<>();
      if (unlabelled > 0) {
        warnings.add(
            "no scenario loses the nodes without the label %s (%s of %s)"
                .formatted(label, unlabelled, snapshot.nodeCount()));
      }
      return simulate(simulation, outages, warnings);
    }
  }

  private OutageReport simulate(
      Simulation simulation, List<Outage> outages, List<String> warnings) {
    Failures failures = new Failures(simulation, explains);
    List<OutageReport.Scenario> scenarios = new ArrayList<>();
    for (Outage outage : outages) {
      OutageReport.Scenario scenario =
          failures.play(
              outage.name(), outage.nodes(), stranded -> recover(simulation, outage, stranded));
      if (simulation.deadline().ranOut()) {
        break;
      }
      scenarios.add(scenario);
      scenario.recovery().ifPresent(plan -> warnings.addAll(plan.warnings()));
      progress.progressed(scenarios.size(), outages.size());
      // Only placing a pod looks at the clock.
      if (scenario.moves().isEmpty()
          && scenarios.size() < outages.size()
          && simulation.deadline().isSpent()) {
        break;
      }
    }
    warnings.addAll(failures.warnings());
    return new OutageReport(
        List.copyOf(scenarios),
        simulation.deadline().stoppedBy(),
        warnings.stream().distinct().toList());
  }

  private Optional<ScaleUpPlan> recover(Simulation simulation, Outage outage, List<Pod> stranded) {
    if (recovery == null || simulation.deadline().ranOut()) {
      return Optional.empty();
    }
    List<NodeGroup> spared =
        recovery.groups().stream()
            .filter(
                group ->
                    !outage
                        .selector()
                        .matches(group.template().named(group.name() + "-new").labels()))
            .toList();
    Instant end = simulation.deadline().end();
    ScaleUpPlanner planner =
        end == null ? recovery.planner() : recovery.planner().withDeadline(end, limits.clock());
    return Optional.of(
        planner.plan(
            simulation.snapshot(),
            ScaleUpRequest.builder()
                .pods(stranded)
                .groups(spared)
                .clusterLimits(recovery.clusterLimits())
                .now(recovery.now())
                .build()));
  }
}
