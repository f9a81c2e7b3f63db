package dev.headroom.estimator.internal.counting;

import dev.headroom.estimator.Limits;
import dev.headroom.estimator.StopReason;
import dev.headroom.estimator.quota.QuotaLimit;
import java.util.Optional;

/** What a quota, if there is one, means for a count. */
public record QuotaCap(Optional<QuotaLimit> quota) {
  /** Returns how far to count. */
  public int most(Limits limits) {
    return Math.min(limits.maxReplicas(), quota.map(QuotaLimit::copies).orElse(Integer.MAX_VALUE));
  }

  /** Returns the quota, if a count has reached it. */
  public Optional<QuotaLimit> reachedBy(int count) {
    return quota.filter(limit -> limit.copies() == count);
  }

  /** Returns what cut a count short. One that has reached its quota is complete. */
  public Optional<StopReason> cutShort(int count, Optional<StopReason> stoppedBy) {
    return reachedBy(count).isPresent() ? Optional.empty() : stoppedBy;
  }
}
