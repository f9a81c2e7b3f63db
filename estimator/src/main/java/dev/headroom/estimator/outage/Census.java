package dev.headroom.estimator.outage;

import dev.headroom.core.ClusterObjects;
import dev.headroom.core.Controller;
import dev.headroom.core.DisruptionBudget;
import dev.headroom.core.DisruptionRule;
import dev.headroom.core.Labels;
import dev.headroom.core.Owner;
import dev.headroom.core.Pod;
import dev.headroom.estimator.Unplaced;
import dev.headroom.estimator.WorkloadId;
import dev.headroom.estimator.internal.DisruptionBudgetIndex;
import dev.headroom.estimator.internal.lifecycle.PodLifecycle;
import dev.headroom.estimator.outage.OutageVerdict.BrokenBudget;
import dev.headroom.estimator.outage.OutageVerdict.Replicas;
import dev.headroom.snapshot.ClusterView;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Counts the pods of each workload and each budget once, so that an outage costs only the pods that
 * it touches.
 */
final class Census {
  private static final class WorkloadCount {
    final WorkloadId id;
    final boolean exempt;
    int replicas;
    int ready;

    /** The budgets of the labels last seen, which nearly all its pods share. */
    Labels labels = Labels.NONE;

    @Nullable List<BudgetCount> budgets;

    WorkloadCount(WorkloadId id, boolean exempt) {
      this.id = id;
      this.exempt = exempt;
    }
  }

  private static final class BudgetCount {
    final DisruptionBudget budget;
    final Set<WorkloadCount> workloads = new HashSet<>();
    int ready;
    int desired;

    BudgetCount(DisruptionBudget budget) {
      this.budget = budget;
    }
  }

  private final ClusterView cluster;
  private final Predicate<WorkloadId> exempt;
  private final DisruptionBudgetIndex index;
  private final Map<WorkloadId, WorkloadCount> workloads = new HashMap<>();

  /** The same, by a pod's own controller, which spares looking for the Deployment above it. */
  private final Map<WorkloadId, WorkloadCount> byController = new HashMap<>();

  private final IdentityHashMap<DisruptionBudget, BudgetCount> budgets = new IdentityHashMap<>();

  Census(ClusterView cluster, Predicate<WorkloadId> exempt) {
    this.cluster = cluster;
    this.exempt = exempt;
    this.index = new DisruptionBudgetIndex(cluster.objects());
    cluster.nodes().forEach(node -> node.pods().forEach(this::count));
    budgets.values().forEach(count -> count.desired = desiredHealthy(count));
  }

  private void count(Pod pod) {
    if (pod.status().terminating()) {
      return;
    }
    WorkloadCount workload = workloadOf(pod);
    int ready = pod.status().unready() ? 0 : 1;
    workload.replicas++;
    workload.ready += ready;
    for (BudgetCount budget : budgetsOf(pod, workload)) {
      budget.workloads.add(workload);
      budget.ready += ready;
    }
  }

  /** The status knows of pods that are pending, and the rule of those that were added since. */
  private int desiredHealthy(BudgetCount count) {
    DisruptionBudget budget = count.budget;
    ClusterObjects objects = cluster.objects();
    long expected = 0;
    for (WorkloadCount each : count.workloads) {
      expected +=
          Controller.find(objects, each.id.namespace(), each.id.owner())
              .map(Controller::replicas)
              .orElse(each.replicas);
    }
    int total = (int) Math.min(Integer.MAX_VALUE, expected);
    return Math.max(
        budget.desiredHealthy(),
        objects
            .find(DisruptionRule.class, budget.namespace(), budget.name())
            .map(rule -> rule.desiredHealthy(total))
            .orElse(count.ready - budget.disruptionsAllowed()));
  }

  private WorkloadCount workloadOf(Pod pod) {
    Owner controller = pod.controller();
    return controller == null
        ? named(pod)
        : byController.computeIfAbsent(
            new WorkloadId(pod.namespace(), controller), unused -> named(pod));
  }

  private WorkloadCount named(Pod pod) {
    return workloads.computeIfAbsent(
        WorkloadId.of(pod, cluster.objects()), id -> new WorkloadCount(id, exempt.test(id)));
  }

  private List<BudgetCount> budgetsOf(Pod pod, WorkloadCount workload) {
    if (workload.budgets == null || !workload.labels.equals(pod.labels())) {
      workload.labels = pod.labels();
      workload.budgets =
          index.covering(pod).stream()
              .map(budget -> budgets.computeIfAbsent(budget, BudgetCount::new))
              .toList();
    }
    return workload.budgets;
  }

  Stream<WorkloadId> workloads() {
    return workloads.keySet().stream();
  }

  boolean isExempt(Pod pod) {
    return workloadOf(pod).exempt;
  }

  /**
   * Counts what an outage takes.
   *
   * @param recovered the pods that its recovery plan places
   */
  Losses after(OutageReport.Scenario scenario, Set<Pod> recovered) {
    Losses losses = new Losses();
    List<Pod> lost = new ArrayList<>();
    scenario.lostNodes().forEach(node -> lost.addAll(cluster.node(node).orElseThrow().pods()));
    if (!scenario.preemptions().isEmpty()) {
      // A pod can be a victim after it has moved. Placeholders are there to give way.
      Set<String> counted =
          lost.stream().map(Pod::id).collect(Collectors.toCollection(HashSet::new));
      scenario.preemptions().stream()
          .flatMap(preemption -> preemption.victims().stream())
          .filter(victim -> victim.spec().priority() >= 0 && counted.add(victim.id()))
          .forEach(lost::add);
    }
    lost.forEach(losses::lose);
    Stream.concat(scenario.stranded().stream().map(Unplaced::pod), scenario.yielded().stream())
        .forEach(pod -> losses.strand(pod, recovered.contains(pod)));
    return losses;
  }

  /** What one outage takes from the counts. */
  final class Losses {
    private static final class Loss {
      int ready;
      int exempt;
      int stranded;
      int unrecovered;
    }

    private final Map<WorkloadCount, Loss> ofWorkloads = new HashMap<>();
    private final Map<BudgetCount, Loss> ofBudgets = new HashMap<>();

    private void lose(Pod pod) {
      if (pod.status().terminating()) {
        return;
      }
      WorkloadCount workload = workloadOf(pod);
      int ready = pod.status().unready() ? 0 : 1;
      if (!PodLifecycle.staysBehind(pod)) {
        ofWorkloads.computeIfAbsent(workload, unused -> new Loss()).ready += ready;
      }
      for (BudgetCount budget : budgetsOf(pod, workload)) {
        Loss loss = ofBudgets.computeIfAbsent(budget, unused -> new Loss());
        loss.ready += ready;
        loss.exempt += workload.exempt ? ready : 0;
      }
    }

    private void strand(Pod pod, boolean recovered) {
      if (!PodLifecycle.staysBehind(pod)) {
        Loss loss = ofWorkloads.computeIfAbsent(workloadOf(pod), unused -> new Loss());
        loss.stranded++;
        loss.unrecovered += recovered ? 0 : 1;
      }
    }

    List<Replicas> workloads() {
      List<Replicas> all = new ArrayList<>(ofWorkloads.size());
      ofWorkloads.forEach(
          (count, loss) ->
              all.add(
                  new Replicas(
                      count.id,
                      count.replicas,
                      count.ready,
                      count.ready - loss.ready,
                      count.replicas - loss.stranded,
                      count.replicas - loss.unrecovered,
                      count.exempt)));
      all.sort(Comparator.comparing(Replicas::workload));
      return Collections.unmodifiableList(all);
    }

    List<BrokenBudget> brokenBudgets() {
      List<BrokenBudget> all = new ArrayList<>();
      ofBudgets.forEach(
          (count, loss) -> {
            int left = count.ready - loss.ready;
            if (loss.ready > 0 && left < count.desired) {
              all.add(
                  new BrokenBudget(
                      count.budget.namespace() + "/" + count.budget.name(),
                      count.desired,
                      left,
                      loss.exempt == loss.ready || left + loss.exempt >= count.desired));
            }
          });
      all.sort(Comparator.comparing(BrokenBudget::name));
      return Collections.unmodifiableList(all);
    }
  }
}
