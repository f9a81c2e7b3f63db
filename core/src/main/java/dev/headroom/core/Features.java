package dev.headroom.core;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * Whose scheduler to follow: a version of Kubernetes, and the feature gates set on it. It travels
 * among a cluster's objects, as in {@code Cluster.of(nodes, pods, new Features(36, Map.of()))}.
 * Immutable.
 *
 * @param minor the N of 1.N
 * @param gates those that were set, which may include {@code AllAlpha} and {@code AllBeta}; the
 *     others have their version's default
 */
public record Features(int minor, Map<String, Boolean> gates) implements ClusterObject {
  /** The oldest minor version that is simulated. */
  public static final int OLDEST = 34;

  /** The newest minor version that is simulated. */
  public static final int NEWEST = 37;

  /** Kubernetes 1.34, with its default gates. */
  public static final Features DEFAULT = new Features(OLDEST, Map.of());

  /**
   * Copies the map.
   *
   * @throws IllegalArgumentException if the version is not simulated, or it has locked a gate to
   *     the other value
   */
  public Features {
    if (minor < OLDEST || minor > NEWEST) {
      throw new IllegalArgumentException(
          "Headroom simulates Kubernetes 1." + OLDEST + " to 1." + NEWEST + ", not 1." + minor);
    }
    gates = Collections.unmodifiableMap(new TreeMap<>(gates));
    for (Map.Entry<String, Boolean> set : gates.entrySet()) {
      Gate gate = Gate.ALL.get(set.getKey());
      if (gate != null && minor >= gate.locked() && !set.getValue()) {
        throw new IllegalArgumentException(
            "the feature gate " + set.getKey() + " is locked to true in Kubernetes 1." + minor);
      }
    }
  }

  /** Returns those of a cluster, or {@link #DEFAULT} if it names none. O(1). */
  public static Features of(ClusterObjects objects) {
    return objects.find(Features.class, "").orElse(DEFAULT);
  }

  /** Returns the names of the gates that bear on scheduling. O(1). */
  public static Set<String> knownGates() {
    return Gate.ALL.keySet();
  }

  /**
   * Returns whether a gate is on. One that is set holds even in a version that lacks it, and one
   * that is neither set nor {@linkplain #knownGates known} is off. O(log gates).
   */
  public boolean isOn(String gate) {
    Boolean set = gates.get(gate);
    if (set != null) {
      return set;
    }
    Gate known = Gate.ALL.get(gate);
    return known != null && known.isOn(minor, gates);
  }

  /** Returns a sentence for each gate whose setting Headroom does not simulate. O(known gates). */
  public List<String> unsimulated() {
    List<String> all = new ArrayList<>();
    if (!gates.isEmpty()) {
      Gate.ALL.forEach(
          (name, gate) -> {
            if (!gate.followed() && isOn(name) != gate.isOn(minor, Map.of())) {
              all.add("Headroom does not simulate the feature gate " + name + "=" + isOn(name));
            }
          });
      Collections.sort(all);
    }
    return all;
  }

  @Override
  public String name() {
    return "";
  }
}
