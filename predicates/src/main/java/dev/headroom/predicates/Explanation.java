package dev.headroom.predicates;

import dev.headroom.predicates.internal.ReasonCounts;
import java.util.Collections;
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

  /** Returns the number of nodes that gave each reason, most common first. O(nodes). */
  public Map<String, Integer> reasons() {
    ReasonCounts counts = new ReasonCounts();
    for (Refusal refusal : refusals.values()) {
      counts.add(refusal);
    }
    return counts.toMap();
  }
}
