package dev.headroom.estimator.load;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.Cluster;
import dev.headroom.core.Pod;
import dev.headroom.core.PodAutoscaler;
import dev.headroom.estimator.PodGroup;
import dev.headroom.estimator.StopReason;
import dev.headroom.estimator.Unplaced;
import dev.headroom.estimator.internal.scheduling.Deadline;
import dev.headroom.estimator.internal.scheduling.NodeSource;
import dev.headroom.estimator.internal.scheduling.PodQueue;
import dev.headroom.estimator.internal.scheduling.Scheduler;
import dev.headroom.estimator.internal.scheduling.Simulation;
import dev.headroom.estimator.internal.workloads.RunningWorkload;
import dev.headroom.estimator.load.ScaleLimit.AutoscalerCeiling;
import dev.headroom.estimator.load.ScaleLimit.Ceiling;
import dev.headroom.estimator.quota.QuotaLimit;
import dev.headroom.estimator.scaleup.ScaleUpPlanner;
import dev.headroom.estimator.scaleup.ScaleUpRequest;
import dev.headroom.estimator.scaleup.internal.plan.Expendables;
import dev.headroom.estimator.scaleup.internal.plan.PodsToPlan;
import dev.headroom.estimator.scaleup.internal.scored.SchedulingQueue;
import dev.headroom.estimator.scaleup.internal.supply.NodeSupply;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Raises the factor step by step. A workload of 4 replicas needs a fifth above 1, a sixth above
 * 1.25 and so on; a step is the pods that all workloads need above one factor. So one pass finds
 * the limit exactly, where a bisection would place most pods many times.
 */
final class Ramp {
  private static final int CUTOFF = ScaleUpRequest.DEFAULT_EXPENDABLE_BELOW;

  private final Simulation simulation;
  private final Cluster cluster;
  private final Admissions admissions;
  private final List<RunningWorkload> workloads = new ArrayList<>();
  private final PriorityQueue<RunningWorkload> growing =
      new PriorityQueue<>(RunningWorkload.LEAST_GROWN_FIRST);
  private final List<Ceiling> ceilings = new ArrayList<>();
  private final Set<Double> stops = new HashSet<>();
  private final List<String> warnings = new ArrayList<>();
  private final List<String> unsimulated = new ArrayList<>();

  Ramp(Simulation simulation, Cluster cluster, List<RunningWorkload> inScope, List<String> doubts) {
    warnings.addAll(doubts);
    this.simulation = simulation;
    this.cluster = cluster;
    this.admissions = new Admissions(cluster);
    for (RunningWorkload each : inScope) {
      if (!each.canGrow()) {
        unsimulated.add(each.id + " does not grow, as the input has no pod or template of it");
      } else if (each.model().spec().priority() >= CUTOFF) {
        workloads.add(each);
      }
    }
    if (workloads.isEmpty()) {
      throw new IllegalArgumentException("every workload in scope is expendable, or has no pod");
    }
    growing.addAll(workloads);
  }

  ScaleLimit run(ScaleLimitRequest request) {
    List<Pod> pending = prepare(request.now());
    Deadline deadline = simulation.deadline();
    int mostPods = Math.min(deadline.limits().maxReplicas(), ScaleUpPlanner.MAX_REPLICAS);
    double factor = 0;
    int newPods = 0;
    Optional<StopReason> stoppedBy = Optional.empty();
    try (Scheduler scheduler = Scheduler.bestScore(simulation)) {
      warnOf(scheduler.place(PodQueue.ofEach(pending), NodeSource.NONE));
      int made = 0;
      while (!growing.isEmpty() && stops.size() < request.depth() && stoppedBy.isEmpty()) {
        if (ceilings.isEmpty()) {
          factor = roundedDown(growing.element().size(), growing.element().replicas);
          newPods = made;
        }
        if (made >= mostPods) {
          stoppedBy = Optional.of(StopReason.REPLICA_LIMIT);
        } else {
          made += deadline.isSpent() ? 0 : step(scheduler);
          stoppedBy = deadline.stoppedBy();
        }
      }
    }
    return new ScaleLimit(
        factor,
        workloads.size(),
        newPods,
        List.copyOf(ceilings),
        firstAutoscaler(),
        stoppedBy,
        List.copyOf(warnings),
        List.copyOf(unsimulated));
  }

  /**
   * Takes nodes and pods as a scale-up does, and returns the pods that wait for a place already.
   */
  private List<Pod> prepare(@Nullable Instant now) {
    ScaleUpRequest request = ScaleUpRequest.builder().pods(cluster.pendingPods()).now(now).build();
    NodeSupply supply = new NodeSupply(simulation, request);
    List<PodGroup> pending = new PodsToPlan(supply, request).all();
    List<PodGroup> models =
        PodQueue.eachAlone(workloads.stream().map(RunningWorkload::nextPod).toList());
    new Expendables(simulation, CUTOFF, Stream.concat(pending.stream(), models.stream()).toList());
    warnings.addAll(supply.warnings());
    unsimulated.addAll(simulation.warningsAbout(models));
    return SchedulingQueue.inOrder(pending, supply.requestedPods());
  }

  private void warnOf(List<PodGroup> left) {
    if (!left.isEmpty() && !simulation.deadline().ranOut()) {
      warnings.add(
          left.get(0).pods().get(0).id()
              + (left.size() == 1 ? " is" : " and " + (left.size() - 1) + " more pods are")
              + " pending already; only new pods set the factor");
    }
  }

  /** Creates and schedules the pods of the next step, and returns their number. */
  private int step(Scheduler scheduler) {
    double factor = growing.element().factor();
    List<RunningWorkload> due = new ArrayList<>();
    while (!growing.isEmpty() && growing.element().factor() <= factor) {
      due.add(growing.remove());
    }
    due.sort(Comparator.comparingLong(each -> -(long) each.model().spec().priority()));
    Map<Pod, RunningWorkload> makers = new LinkedHashMap<>();
    for (RunningWorkload each : due) {
      Optional<QuotaLimit> quota = admissions.grow(each, pod -> makers.put(pod, each));
      if (quota.isPresent()) {
        stop(each, each.size(), quota, Map.of());
      }
    }
    List<PodGroup> left =
        scheduler.place(PodQueue.ofEach(List.copyOf(makers.keySet())), NodeSource.NONE);
    for (Unplaced unplaced : scheduler.explain(left, List.of())) {
      RunningWorkload stopped = requireNonNull(makers.remove(unplaced.pod()));
      if (!simulation.deadline().ranOut()) {
        stop(stopped, stopped.size() - 1, Optional.empty(), unplaced.reasons());
      }
    }
    growing.addAll(makers.values());
    return due.size();
  }

  private void stop(
      RunningWorkload workload, int size, Optional<QuotaLimit> quota, Map<String, Integer> why) {
    int before = workload.replicas;
    stops.add(roundedDown(size, before));
    ceilings.add(new Ceiling(workload.id, roundedDown(size, before), before, size, quota, why));
  }

  private Optional<AutoscalerCeiling> firstAutoscaler() {
    return workloads.stream()
        .flatMap(
            each ->
                Stream.ofNullable(each.autoscaler)
                    .map(PodAutoscaler::maxReplicas)
                    .map(
                        most ->
                            new AutoscalerCeiling(each.id, roundedDown(most, each.replicas), most)))
        .min(Comparator.comparingDouble(AutoscalerCeiling::factor));
  }

  private static double roundedDown(int size, int before) {
    long hundredths = 100L * size / before;
    return (double) hundredths / 100;
  }
}
