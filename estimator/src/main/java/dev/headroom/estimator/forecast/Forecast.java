package dev.headroom.estimator.forecast;

import dev.headroom.estimator.Unplaced;
import dev.headroom.estimator.scaleup.NewNode;
import dev.headroom.estimator.scaleup.ReachedLimit;
import dev.headroom.estimator.scaleup.ScaleUpPlan;
import java.math.BigDecimal;
import java.util.List;
import java.util.OptionalDouble;

/**
 * How a scale-up is expected to go, once the scheduler does the placing. Immutable.
 *
 * @param rounds at least one; each after the first adds nodes for the pods that the one before left
 * @param pending the pods that wait for good, without those that were set aside
 * @param stoppedBy the limits that keep them out, or that cut the forecast short
 */
public record Forecast(List<Round> rounds, List<Unplaced> pending, List<ReachedLimit> stoppedBy) {
  /**
   * The autoscaler adds a plan's nodes, and the scheduler places what it can, by its own scores.
   *
   * @param pending how many pods still wait afterwards
   */
  public record Round(ScaleUpPlan plan, int pending) {}

  /** Copies the lists. */
  public Forecast {
    rounds = List.copyOf(rounds);
    pending = List.copyOf(pending);
    stoppedBy = List.copyOf(stoppedBy);
  }

  /** Returns the plan that it starts from. */
  public ScaleUpPlan plan() {
    return rounds.get(0).plan();
  }

  /** Returns how many pods the scheduler leaves pending on that plan's nodes. */
  public int pendingAfterFirstRound() {
    return rounds.get(0).pending();
  }

  /** Returns the nodes of all rounds. O(nodes). */
  public List<NewNode> newNodes() {
    return rounds.stream().flatMap(round -> round.plan().newNodes().stream()).toList();
  }

  /** Returns the price of those nodes, if each has one. O(rounds). */
  public OptionalDouble costPerHour() {
    BigDecimal sum = BigDecimal.ZERO;
    for (Round round : rounds) {
      if (round.plan().costPerHour().isEmpty()) {
        return OptionalDouble.empty();
      }
      sum = sum.add(BigDecimal.valueOf(round.plan().costPerHour().getAsDouble()));
    }
    return OptionalDouble.of(sum.doubleValue());
  }

  /** Returns whether every pod that was not set aside runs in the end. */
  public boolean isComplete() {
    return pending.isEmpty();
  }
}
