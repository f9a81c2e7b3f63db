package dev.headroom.predicates;

import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What every node says to one pod. Immutable.
 *
 * @param feasibleNodes the nodes that take it, in the snapshot's order
 * @param refusals why each of the others does not, in the same order
 * @param podRefusal present if a PreFilter refused the pod outright; no node was then asked
 */
public record Explanation(
    List<String> feasibleNodes, Map<String, Refusal> refusals, Optional<Refusal> podRefusal) {
  /** Copies the collections. */
  public Explanation {
    feasibleNodes = List.copyOf(feasibleNodes);
    refusals = Collections.unmodifiableMap(new LinkedHashMap<>(refusals));
  }

  /**
   * Returns the number of nodes that gave each reason, most common first. To learn which binds, ask
   * {@link PredicateChecker#reasons}. O(nodes).
   */
  public Map<String, Integer> reasons() {
    Map<String, Integer> counts = new HashMap<>();
    refusals
        .values()
        .forEach(
            refusal -> refusal.reasons().forEach(reason -> counts.merge(reason, 1, Integer::sum)));
    return Reasons.of(counts);
  }
}
