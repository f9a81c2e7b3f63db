package dev.headroom.predicates;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * How well a feasible node suits a pod. Immutable.
 *
 * @param byPlugin each plugin's normalised score times its weight, in the profile's order; plugins
 *     that skipped the pod are left out
 */
public record NodeScore(String node, Map<String, Long> byPlugin) {
  /** Copies the map. */
  public NodeScore {
    byPlugin = Collections.unmodifiableMap(new LinkedHashMap<>(byPlugin));
  }

  /** Returns the sum of the plugins' scores. O(plugins). */
  public long total() {
    long total = 0;
    for (long score : byPlugin.values()) {
      total += score;
    }
    return total;
  }
}
