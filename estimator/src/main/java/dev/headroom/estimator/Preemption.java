package dev.headroom.estimator;

import dev.headroom.core.Pod;
import java.util.List;

/**
 * The pods that leave one node to make room for a pod of higher priority.
 *
 * @param victims the most important first
 * @param budgetViolations how many of them a disruption budget would have kept
 * @param placedBefore how many pods like this one had been placed by then
 */
public record Preemption(
    Pod pod, String node, List<Pod> victims, int budgetViolations, int placedBefore) {
  /** Copies the list. */
  public Preemption {
    victims = List.copyOf(victims);
  }
}
