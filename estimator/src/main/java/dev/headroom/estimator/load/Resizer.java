package dev.headroom.estimator.load;

import dev.headroom.core.Cluster;
import dev.headroom.core.ClusterObjects;
import dev.headroom.core.Controller;
import dev.headroom.core.DisruptionBudget;
import dev.headroom.core.DisruptionRule;
import dev.headroom.core.Pod;
import dev.headroom.core.Workload;
import dev.headroom.estimator.WorkloadId;
import dev.headroom.estimator.internal.DisruptionBudgetIndex;
import dev.headroom.estimator.internal.workloads.RunningWorkload;
import dev.headroom.estimator.load.ResizedCluster.Resize;
import dev.headroom.estimator.quota.QuotaLimit;
import dev.headroom.estimator.scaleup.ScaleUpPlanner;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eclipse.collections.api.bag.MutableBag;
import org.eclipse.collections.api.factory.Bags;

/** Brings workloads to their new sizes, as their controllers would. It serves once. */
final class Resizer {
  private final Cluster cluster;
  private final Admissions admissions;
  private final Set<Pod> deleted = new HashSet<>();
  private final List<Pod> created = new ArrayList<>();
  private final Map<RunningWorkload, QuotaLimit> refused = new HashMap<>();
  private final List<String> unsimulated = new ArrayList<>();

  Resizer(Cluster cluster) {
    this.cluster = cluster;
    this.admissions = new Admissions(cluster);
  }

  void unsimulated(String gap) {
    unsimulated.add(gap);
  }

  ResizedCluster resize(
      Map<RunningWorkload, Integer> wanted, List<Workload> added, List<String> doubts) {
    Map<RunningWorkload, Integer> sizes = new TreeMap<>(Comparator.comparing(each -> each.id));
    wanted.forEach(
        (workload, size) -> {
          if (size > workload.size() && !workload.canGrow()) {
            unsimulated(workload.id + " is left at 0, as the input has no pod or template of it");
          } else if (size != workload.replicas || size > workload.size()) {
            sizes.put(workload, size);
          }
        });
    // What goes frees its quota for what comes.
    sizes.forEach((workload, size) -> deleted.addAll(workload.shrinkTo(size)));
    deleted.forEach(admissions::delete);
    grow(sizes);

    List<Resize> resizes = new ArrayList<>();
    ClusterObjects.Builder objects = cluster.objects().toBuilder().addAll(admissions.changed());
    sizes.forEach(
        (workload, size) -> {
          WorkloadId id = workload.id;
          Optional<QuotaLimit> quota = Optional.ofNullable(refused.get(workload));
          resizes.add(new Resize(id, workload.replicas, size, workload.size(), quota));
          Controller.find(cluster.objects(), id.namespace(), id.owner())
              .ifPresent(controller -> objects.add(controller.withReplicas(size)));
        });
    List<Pod> pods = pods();
    objects.addAll(budgets(pods));
    return new ResizedCluster(
        new Cluster(cluster.nodes(), pods, objects.build(), cluster.warnings()),
        List.copyOf(created),
        List.copyOf(added),
        List.copyOf(resizes),
        Stream.concat(doubts.stream(), pastAutoscalers(sizes).stream()).toList(),
        List.copyOf(unsimulated));
  }

  private void grow(Map<RunningWorkload, Integer> sizes) {
    long total =
        sizes.entrySet().stream().mapToLong(each -> each.getValue() - each.getKey().size()).sum();
    if (total > ScaleUpPlanner.MAX_REPLICAS) {
      throw new IllegalArgumentException(
          "that load adds %s pods, but the limit is %s"
              .formatted(total, ScaleUpPlanner.MAX_REPLICAS));
    }
    PriorityQueue<RunningWorkload> growing = new PriorityQueue<>(RunningWorkload.LEAST_GROWN_FIRST);
    growing.addAll(sizes.keySet());
    while (!growing.isEmpty()) {
      RunningWorkload next = growing.remove();
      if (next.size() < sizes.getOrDefault(next, 0)) {
        admissions
            .grow(next, created::add)
            .ifPresentOrElse(quota -> refused.put(next, quota), () -> growing.add(next));
      }
    }
  }

  /** A StatefulSet's new pod waits until one of its name, which has ended or is ending, is gone. */
  private List<Pod> pods() {
    Set<String> ids = created.stream().map(Pod::id).collect(Collectors.toSet());
    return Stream.concat(
            cluster.pods().stream()
                .filter(pod -> !deleted.contains(pod))
                .filter(pod -> isLive(pod) || !ids.contains(pod.id())),
            created.stream())
        .toList();
  }

  private static boolean isLive(Pod pod) {
    return !pod.status().isFinished() && !pod.status().terminating();
  }

  /** Returns the budgets whose pods have changed, as they are once the new pods are ready. */
  private List<DisruptionBudget> budgets(List<Pod> pods) {
    DisruptionBudgetIndex index = new DisruptionBudgetIndex(cluster.objects());
    Set<Pod> fresh = new HashSet<>(created);
    Set<DisruptionBudget> changed = new HashSet<>();
    Stream.concat(deleted.stream(), created.stream())
        .forEach(pod -> changed.addAll(index.covering(pod)));
    MutableBag<DisruptionBudget> expected = Bags.mutable.empty();
    MutableBag<DisruptionBudget> healthy = Bags.mutable.empty();
    for (Pod pod : pods) {
      if (isLive(pod)) {
        List<DisruptionBudget> covering = index.covering(pod);
        expected.addAll(covering);
        if (fresh.contains(pod) || (!pod.isPending() && !pod.status().unready())) {
          healthy.addAll(covering);
        }
      }
    }
    return changed.stream()
        .map(each -> recounted(each, expected.occurrencesOf(each), healthy.occurrencesOf(each)))
        .toList();
  }

  private DisruptionBudget recounted(DisruptionBudget budget, int expected, int healthy) {
    int desired =
        cluster
            .objects()
            .find(DisruptionRule.class, budget.namespace(), budget.name())
            .map(rule -> rule.desiredHealthy(expected))
            .orElse(budget.desiredHealthy());
    return new DisruptionBudget(
        budget.namespace(),
        budget.name(),
        budget.selector(),
        Math.max(0, healthy - desired),
        healthy,
        desired,
        budget.alwaysEvictsUnready(),
        false,
        Set.of());
  }

  private static List<String> pastAutoscalers(Map<RunningWorkload, Integer> sizes) {
    List<RunningWorkload> past =
        sizes.keySet().stream()
            .filter(
                each ->
                    each.autoscaler != null
                        && sizes.getOrDefault(each, 0) > each.autoscaler.maxReplicas())
            .toList();
    return past.isEmpty()
        ? List.of()
        : List.of(
            past.get(0).id
                + (past.size() == 1 ? " is" : " and " + (past.size() - 1) + " more workloads are")
                + " given more replicas than the autoscaler's maximum");
  }
}
