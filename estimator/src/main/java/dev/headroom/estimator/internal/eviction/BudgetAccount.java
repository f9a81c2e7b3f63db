package dev.headroom.estimator.internal.eviction;

import dev.headroom.core.DisruptionBudget;
import dev.headroom.core.Pod;
import dev.headroom.estimator.internal.lifecycle.PodLifecycle;
import java.util.Comparator;
import java.util.List;

/**
 * One disruption budget over the course of a plan, by the rules of the eviction API. A replacement
 * is taken to become ready. Immutable.
 *
 * @param margin its ready pods less those that it wants, which may be negative
 */
public record BudgetAccount(DisruptionBudget budget, int margin) {
  /** The outcome of evicting some of its pods. */
  public sealed interface Outcome {}

  /**
   * All may go.
   *
   * @param atOnce how many may go before the first replacement is ready
   */
  public record Granted(BudgetAccount after, int atOnce) implements Outcome {}

  /**
   * Some may not.
   *
   * @param reason what follows the budget's name in a sentence
   * @param waits whether time alone lifts the refusal
   */
  public record Refused(String reason, boolean waits) implements Outcome {}

  /** A status can allow none though enough pods are ready, as when its controller has failed. */
  public static BudgetAccount of(DisruptionBudget budget) {
    int allowed = budget.disruptionsAllowed();
    return new BudgetAccount(
        budget,
        allowed > 0 ? allowed : Math.min(0, budget.currentHealthy() - budget.desiredHealthy()));
  }

  /**
   * Evicts pods, each replaced before the next needs its share of the budget.
   *
   * @param refills whether replacements count; if not, the present allowance is all that there is
   * @param starting how many of the budget's pods, anywhere, are yet to begin running
   */
  public Outcome evict(List<Pod> pods, boolean refills, int starting) {
    int left = margin;
    int free = 0;
    int charged = 0;
    List<Pod> unreadyFirst =
        pods.stream()
            .sorted(Comparator.comparing(pod -> !PodLifecycle.isStarting(pod)))
            .sorted(Comparator.comparing(pod -> !pod.status().unready()))
            .toList();
    for (Pod pod : unreadyFirst) {
      boolean unready = pod.status().unready();
      boolean replaced = refills && pod.controller() != null;
      if (PodLifecycle.isStarting(pod)
          || (unready
              && (budget.alwaysEvictsUnready()
                  || (left >= 0 && budget.desiredHealthy() > 0 && !budget.stale())))) {
        free++;
        left += replaced ? 1 : 0;
      } else if (budget.stale()) {
        return new Refused(
            "has a status older than its spec, and refuses evictions until its controller has caught up",
            true);
      } else if (left <= 0) {
        return refusal(pods.size() - free, refills, left + starting > 0);
      } else {
        charged++;
        left -= replaced ? 0 : 1;
      }
    }
    return new Granted(
        new BudgetAccount(budget, left), free + Math.min(charged, Math.max(0, margin)));
  }

  private Refused refusal(int needed, boolean refills, boolean opensSoon) {
    if (!refills && budget.disruptionsAllowed() > 0) {
      return new Refused(
          "has %s of %s evictions left, and the node needs %s"
              .formatted(Math.max(0, margin), budget.disruptionsAllowed(), needed),
          true);
    }
    if (opensSoon) {
      return new Refused("allows no eviction until its pods that are starting are ready", true);
    }
    return new Refused(
        margin < 0
            ? "allows no eviction, with %s ready pods of the %s that it wants"
                .formatted(budget.desiredHealthy() + margin, budget.desiredHealthy())
            : "allows no eviction, with no ready pod to spare",
        false);
  }
}
