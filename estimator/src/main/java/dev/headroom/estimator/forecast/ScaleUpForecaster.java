package dev.headroom.estimator.forecast;

import dev.headroom.core.Pod;
import dev.headroom.estimator.Limits;
import dev.headroom.estimator.NodeTemplate;
import dev.headroom.estimator.PodGroup;
import dev.headroom.estimator.Unplaced;
import dev.headroom.estimator.internal.scheduling.Blueprint;
import dev.headroom.estimator.internal.scheduling.Deadline;
import dev.headroom.estimator.internal.scheduling.NodeSource;
import dev.headroom.estimator.internal.scheduling.PodQueue;
import dev.headroom.estimator.internal.scheduling.Scheduler;
import dev.headroom.estimator.internal.scheduling.Simulation;
import dev.headroom.estimator.scaleup.NewNode;
import dev.headroom.estimator.scaleup.ReachedLimit;
import dev.headroom.estimator.scaleup.ScaleUpPlan;
import dev.headroom.estimator.scaleup.ScaleUpPlanner;
import dev.headroom.estimator.scaleup.ScaleUpRequest;
import dev.headroom.estimator.scaleup.internal.plan.Expendables;
import dev.headroom.estimator.scaleup.internal.plan.PodsToPlan;
import dev.headroom.estimator.scaleup.internal.scored.SchedulingQueue;
import dev.headroom.estimator.scaleup.internal.supply.NodeSupply;
import dev.headroom.estimator.scaleup.internal.supply.RemainingGrowth;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.snapshot.ClusterSnapshot;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Follows a scale-up to its end. A plan packs pods, but kube-scheduler spreads them by score and in
 * arrival order, so some stay pending, the autoscaler plans again for those, and so on.
 *
 * <p>Immutable and thread-safe. It leaves the snapshot as it was. Each round costs one plan, and
 * O(pending pods × nodes) for the scheduler; there are seldom more than three.
 */
public final class ScaleUpForecaster {
  private final PredicateChecker checker;
  private final ScaleUpPlanner planner;
  private final Limits limits;

  /**
   * Makes a forecaster.
   *
   * @param checker stands for the scheduler
   * @param planner stands for the autoscaler, in every round
   * @param limits the time for all rounds together
   */
  public ScaleUpForecaster(PredicateChecker checker, ScaleUpPlanner planner, Limits limits) {
    this.checker = checker;
    this.planner = planner;
    this.limits = limits;
  }

  /**
   * Plans for a request, and plays that plan out.
   *
   * @throws IllegalArgumentException as {@link ScaleUpPlanner#plan} does
   */
  public Forecast forecast(ClusterSnapshot snapshot, ScaleUpRequest request) {
    Deadline deadline = new Deadline(limits);
    Instant end = deadline.end();
    ScaleUpPlanner autoscaler = end == null ? planner : planner.withDeadline(end, limits.clock());
    ScaleUpPlan plan = autoscaler.plan(snapshot, request);
    // What all-or-nothing leaves out never reaches the scheduler.
    List<Unplaced> withheld = request.allOrNothing() ? plan.unschedulable() : List.of();
    try (Simulation simulation = new Simulation(snapshot, checker, deadline)) {

      List<Pod> queue = prepare(simulation, request, withheld);
      List<Forecast.Round> rounds = new ArrayList<>();
      Set<ReachedLimit> stoppedBy = new LinkedHashSet<>(plan.stoppedBy());
      List<Unplaced> left;
      do {
        addNodes(simulation, plan);
        left = schedule(simulation, queue);
        rounds.add(new Forecast.Round(plan, left.size() + withheld.size()));
        boolean inVain = rounds.size() > 1 && left.size() == queue.size();
        if (left.isEmpty() || inVain || deadline.isSpent()) {
          break;
        }
        queue = left.stream().map(Unplaced::pod).toList();
        plan = autoscaler.plan(simulation.snapshot(), next(request, queue));
        stoppedBy.addAll(plan.stoppedBy());
      } while (!plan.newNodes().isEmpty());
      deadline.stoppedBy().ifPresent(time -> stoppedBy.add(RemainingGrowth.limitFor(time, limits)));
      return new Forecast(
          rounds, Stream.concat(left.stream(), withheld.stream()).toList(), List.copyOf(stoppedBy));
    }
  }

  /** Brings the cluster to the state that the plan assumes, and returns the scheduler's queue. */
  private static List<Pod> prepare(
      Simulation simulation, ScaleUpRequest request, List<Unplaced> withheld) {
    NodeSupply supply = new NodeSupply(simulation, request);

    List<PodGroup> pods = new PodsToPlan(supply, request).all();
    new Expendables(simulation, request.expendableBelow(), pods);
    Set<Pod> absent = withheld.stream().map(Unplaced::pod).collect(Collectors.toSet());
    return SchedulingQueue.inOrder(pods, supply.requestedPods()).stream()
        .filter(pod -> !absent.contains(pod))
        .toList();
  }

  private static void addNodes(Simulation simulation, ScaleUpPlan plan) {
    for (NewNode added : plan.newNodes()) {
      new Blueprint(new NodeTemplate(added.node(), added.daemons()))
          .addTo(simulation.state(), added.node());
    }
  }

  /** No node is on its way any more. */
  private static ScaleUpRequest next(ScaleUpRequest first, List<Pod> left) {
    return first.toBuilder()
        .pods(left)
        .workloads(List.of())
        .groups(
            first.groups().stream().map(group -> group.toBuilder().targetSize(0).build()).toList())
        .allOrNothing(false)
        .build();
  }

  private static List<Unplaced> schedule(Simulation simulation, List<Pod> queue) {
    try (Scheduler scheduler = Scheduler.bestScore(simulation)) {
      List<Pod> left =
          scheduler.place(new PodQueue(simulation.runs(queue, List.of())), NodeSource.NONE).stream()
              .flatMap(group -> group.pods().stream())
              .toList();
      scheduler.commit();
      return scheduler.explain(simulation.group(left, List.of()), List.of());
    }
  }
}
