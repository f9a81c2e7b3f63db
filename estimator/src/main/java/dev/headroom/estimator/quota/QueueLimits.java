package dev.headroom.estimator.quota;

import dev.headroom.core.PodSpec;
import dev.headroom.core.QueueQuota;
import dev.headroom.core.Workload;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** How many sets of workloads stay within the nominal quotas of their Kueue queues. */
final class QueueLimits {
  private QueueLimits() {}

  static void add(List<Workload> set, List<QuotaLimit> limits) {
    record Drawn(String queue, QueueQuota.Share share) {}
    Map<Drawn, Double> each = new LinkedHashMap<>();
    for (Workload workload : set) {
      PodSpec spec = workload.template().spec();
      QueueQuota quota = spec.trait(QueueQuota.class);
      if (quota != null) {
        for (QueueQuota.Share share : quota.shares()) {
          double taken = (double) share.takenBy(spec) * workload.replicas();
          each.merge(new Drawn(quota.queue(), share), taken, Double::sum);
        }
      }
    }
    each.forEach(
        (drawn, sum) -> {
          long taken = sum.longValue();
          QueueQuota.Share share = drawn.share();
          if (taken > 0) {
            limits.add(
                new QuotaLimit(
                    (int) Math.min(share.free() / taken, Integer.MAX_VALUE),
                    drawn.queue(),
                    share.resource(),
                    share.refusal(drawn.queue(), taken, share.free() % taken)));
          }
        });
  }
}
