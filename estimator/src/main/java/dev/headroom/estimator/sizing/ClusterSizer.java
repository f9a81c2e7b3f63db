package dev.headroom.estimator.sizing;

import dev.headroom.core.NodeGroup;
import dev.headroom.core.NodePool;
import dev.headroom.core.Resources;
import dev.headroom.estimator.Limits;
import dev.headroom.estimator.internal.Gpus;
import dev.headroom.estimator.internal.scheduling.Deadline;
import dev.headroom.estimator.internal.scheduling.Simulation;
import dev.headroom.estimator.scaleup.NewNode;
import dev.headroom.estimator.scaleup.ScaleUpPlan;
import dev.headroom.estimator.scaleup.ScaleUpPlanner;
import dev.headroom.estimator.scaleup.ScaleUpRequest;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.snapshot.ClusterSnapshot;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Plans a scale-up with margins: nodes that are only partly filled, and enough of them to lose any
 * one zone or host.
 *
 * <p>Immutable and thread-safe. It leaves the snapshot as it was. A margin of room costs one plan.
 * Outliving failures costs a few rounds of simulated outages, and a plan for each that strands
 * pods; a small cluster is sized several times, with ever smaller nodes.
 */
public final class ClusterSizer {
  /** With this many of its largest nodes' worth, a cluster gains little from smaller ones. */
  private static final int ENOUGH_NODES = 12;

  /** How many halvings of the node size in a row may bring nothing. */
  private static final int PATIENCE = 2;

  private final PredicateChecker checker;
  private final ScaleUpPlanner planner;
  private final Limits limits;

  /**
   * Makes a sizer.
   *
   * @param planner plans the nodes for the pods, and the spare ones
   * @param limits the time for all of it together
   */
  public ClusterSizer(PredicateChecker checker, ScaleUpPlanner planner, Limits limits) {
    this.checker = checker;
    this.planner = planner;
    this.limits = limits;
  }

  /**
   * Returns the plan for a request.
   *
   * @param maxUtilization the share of a node's CPU and memory, present or new, past which no pod
   *     is put on it. In an outage the rest is used too
   * @param survive node labels, for each of which the loss of any one value must strand no pod
   * @throws IllegalArgumentException if the share is not above 0 and at most 1, if no node of the
   *     planned cluster has a label, or as {@link ScaleUpPlanner#plan} does
   */
  public Sizing size(
      ClusterSnapshot snapshot,
      ScaleUpRequest request,
      double maxUtilization,
      List<String> survive) {
    Deadline deadline = new Deadline(limits);
    Instant end = deadline.end();
    Limits whole = end == null ? limits : limits.withDeadline(end, limits.clock());
    ScaleUpPlanner timed = end == null ? planner : planner.withDeadline(end, limits.clock());
    UtilizationCap cap = new UtilizationCap(maxUtilization, timed);
    ScaleUpPlan first = cap.plan(snapshot, request);
    Function<ScaleUpPlan, Sizing> withMargins =
        plan -> {
          try (Simulation simulation = new Simulation(snapshot, checker, deadline)) {
            PlannedNodes nodes = new PlannedNodes(simulation, request);
            return new Spares(nodes, cap, timed, whole, survive).addTo(plan, first);
          }
        };
    Sizing best = withMargins.apply(first);
    // The largest node is what must be spared, so smaller nodes can be cheaper in all.
    ScaleUpPlan plan = first;
    for (int misses = 0; !survive.isEmpty() && misses < PATIENCE && !deadline.isSpent(); ) {
      Optional<ScaleUpRequest> smaller = withSmallerNodes(request, plan);
      if (smaller.isEmpty()) {
        break;
      }
      plan = cap.plan(snapshot, smaller.get());
      if (plan.unschedulable().size() > first.unschedulable().size()) {
        break;
      }
      Sizing other = withMargins.apply(plan);
      boolean better = !deadline.ranOut() && isBetter(other, best);
      best = better ? other : best;
      misses = better ? 0 : misses + 1;
    }
    return best;
  }

  /** Machines with devices come in few sizes, and so are left as they are. */
  private static Optional<ScaleUpRequest> withSmallerNodes(
      ScaleUpRequest request, ScaleUpPlan plan) {
    Predicate<NodeGroup> plain =
        group -> group.targetSize() == 0 && Gpus.in(group.template().allocatable()).isEmpty();
    LongSummaryStatistics cpus =
        plan.newNodes().stream()
            .map(NewNode::group)
            .filter(plain)
            .mapToLong(group -> NodePool.usageOf(group.template(), Resources.CPU))
            .summaryStatistics();
    if (cpus.getCount() == 0 || cpus.getSum() >= ENOUGH_NODES * cpus.getMax()) {
      return Optional.empty();
    }
    List<NodeGroup> smaller =
        request.groups().stream()
            .filter(
                plain
                    .negate()
                    .or(
                        group ->
                            NodePool.usageOf(group.template(), Resources.CPU) <= cpus.getMax() / 2))
            .toList();
    return Optional.of(request.toBuilder().groups(smaller).build());
  }

  private static boolean isBetter(Sizing one, Sizing other) {
    return Comparator.<Sizing>comparingInt(each -> each.plan().unschedulable().size())
            .thenComparing(each -> !each.survivesAll())
            .thenComparingDouble(each -> each.plan().costPerHour().orElse(Double.MAX_VALUE))
            .thenComparingLong(ClusterSizer::cpus)
            .compare(one, other)
        < 0;
  }

  private static long cpus(Sizing sizing) {
    return sizing.plan().newNodes().stream()
        .mapToLong(added -> NodePool.usageOf(added.node(), Resources.CPU))
        .sum();
  }
}
