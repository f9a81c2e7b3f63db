package dev.headroom.estimator.capacity;

import dev.headroom.core.DisruptionBudget;
import dev.headroom.core.Owner;
import dev.headroom.core.Pod;
import dev.headroom.estimator.WorkloadId;
import dev.headroom.estimator.capacity.CapacityReport.Risk;
import dev.headroom.estimator.internal.DisruptionBudgetIndex;
import dev.headroom.estimator.internal.eviction.BudgetAccount;
import dev.headroom.estimator.internal.lifecycle.PodLifecycle;
import dev.headroom.snapshot.ClusterView;
import dev.headroom.snapshot.NodeInfo;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the disruption budgets under which a drain never gets past some pod. O(pods). */
final class BlockedDrains {
  private BlockedDrains() {}

  static List<Risk> in(ClusterView cluster) {
    DisruptionBudgetIndex index = new DisruptionBudgetIndex(cluster.objects());
    IdentityHashMap<DisruptionBudget, List<Pod>> covered = new IdentityHashMap<>();
    IdentityHashMap<DisruptionBudget, List<Pod>> shared = new IdentityHashMap<>();
    for (NodeInfo node : cluster.nodes()) {
      for (Pod pod : node.pods()) {
        List<DisruptionBudget> budgets =
            PodLifecycle.staysBehind(pod) ? List.of() : index.covering(pod);
        for (DisruptionBudget budget : budgets) {
          covered.computeIfAbsent(budget, unused -> new ArrayList<>()).add(pod);
          if (budgets.size() > 1) {
            shared.computeIfAbsent(budget, unused -> new ArrayList<>()).add(pod);
          }
        }
      }
    }
    List<Risk> risks = new ArrayList<>();
    covered.forEach(
        (budget, pods) -> {
          List<Pod> doubly = shared.get(budget);
          if (doubly != null) {
            risks.add(
                risk(
                    budget,
                    doubly,
                    true,
                    "is not the only budget of pod "
                        + doubly.get(0).name()
                        + ", which therefore cannot be evicted"));
          } else {
            refusal(budget, pods)
                .ifPresent(no -> risks.add(risk(budget, pods, !no.waits(), no.reason())));
          }
        });
    return risks;
  }

  /** A ready pod and an unready one may each be the first that a drain meets. */
  private static Optional<BudgetAccount.Refused> refusal(DisruptionBudget budget, List<Pod> pods) {
    int starting = (int) pods.stream().filter(PodLifecycle::isStarting).count();
    return Stream.of(false, true)
        .flatMap(
            unready ->
                pods.stream()
                    .filter(
                        pod -> pod.status().unready() == unready && !PodLifecycle.isStarting(pod))
                    .limit(1))
        .map(pod -> BudgetAccount.of(budget).evict(List.of(pod), true, starting))
        .filter(BudgetAccount.Refused.class::isInstance)
        .map(BudgetAccount.Refused.class::cast)
        .findFirst();
  }

  private static Risk risk(DisruptionBudget budget, List<Pod> pods, boolean severe, String reason) {
    WorkloadId id =
        new WorkloadId(budget.namespace(), new Owner("PodDisruptionBudget", budget.name()));
    return new Risk(Risk.Kind.BLOCKED_DRAIN, id, pods.size(), "", severe, "it " + reason);
  }
}
