package dev.headroom.estimator.load;

import dev.headroom.core.Cluster;
import dev.headroom.core.Pod;
import dev.headroom.core.ResourceQuota;
import dev.headroom.estimator.internal.workloads.RunningWorkload;
import dev.headroom.estimator.quota.QuotaLedger;
import dev.headroom.estimator.quota.QuotaLimit;
import dev.headroom.estimator.quota.Quotas;
import dev.headroom.snapshot.ClusterView;
import dev.headroom.snapshot.DeltaClusterSnapshot;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Creates and deletes workloads' pods under the quotas of their namespaces. */
final class Admissions {
  private final ClusterView quotas;
  private final Map<String, QuotaLedger> ledgers = new HashMap<>();

  Admissions(Cluster cluster) {
    quotas =
        DeltaClusterSnapshot.of(
            new Cluster(List.of(), List.of(), Quotas.withUsage(cluster).objects(), List.of()));
  }

  /** Gives a workload its next pod, unless a quota refuses that; then it returns the quota. */
  Optional<QuotaLimit> grow(RunningWorkload workload, Consumer<Pod> created) {
    Pod pod = workload.nextPod();
    Optional<QuotaLimit> refusal = ledger(pod).refusal(pod);
    if (refusal.isEmpty()) {
      ledger(pod).charge(pod);
      workload.grow();
      created.accept(pod);
    }
    return refusal;
  }

  void delete(Pod pod) {
    ledger(pod).release(pod);
  }

  /** Returns the quotas of the namespaces that have changed, with their usage now. */
  List<ResourceQuota> changed() {
    return ledgers.values().stream().flatMap(ledger -> ledger.quotas().stream()).toList();
  }

  private QuotaLedger ledger(Pod pod) {
    return ledgers.computeIfAbsent(pod.namespace(), name -> new QuotaLedger(quotas, name));
  }
}
