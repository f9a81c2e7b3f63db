package dev.headroom.estimator.fleet;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * How a workload's replicas are split, or a refusal.
 *
 * @param assigned the replicas of every candidate cluster, in the candidates' order; after a
 *     refusal, what each had before
 * @param shortfall the replicas for which there is no room; above 0, the division is refused
 */
public record Division(Map<String, Integer> assigned, int shortfall) {
  /** Copies the map, keeping its order. */
  public Division {
    assigned = Collections.unmodifiableMap(new LinkedHashMap<>(assigned));
  }

  /** Returns whether the clusters had too little room, so that nothing was changed. */
  public boolean isRefused() {
    return shortfall > 0;
  }
}
