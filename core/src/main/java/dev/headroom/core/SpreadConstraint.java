package dev.headroom.core;

import java.util.List;

/**
 * A limit on how unevenly matching pods may lie across the values of a node label.
 *
 * @param maxSkew the most by which a domain may exceed the emptiest one
 * @param topologyKey the node label whose values are the domains
 * @param selector the pods that count, in the pod's own namespace
 * @param required true for {@code DoNotSchedule}, false for {@code ScheduleAnyway}
 * @param minDomains with fewer domains than this, the emptiest counts as holding 0
 * @param honorsNodeAffinity whether only nodes that the pod selects count
 * @param honorsTaints whether only nodes whose taints the pod tolerates count
 * @param matchLabelKeys labels in which the pods that count must equal this pod
 */
public record SpreadConstraint(
    int maxSkew,
    String topologyKey,
    LabelSelector selector,
    boolean required,
    int minDomains,
    boolean honorsNodeAffinity,
    boolean honorsTaints,
    List<String> matchLabelKeys) {
  /**
   * Checks the numbers.
   *
   * @throws IllegalArgumentException if either is below 1
   */
  public SpreadConstraint {
    if (maxSkew < 1) {
      throw new IllegalArgumentException("maxSkew must be at least 1, but is " + maxSkew);
    }
    if (minDomains < 1) {
      throw new IllegalArgumentException("minDomains must be at least 1, but is " + minDomains);
    }
    matchLabelKeys = List.copyOf(matchLabelKeys);
  }

  /** Returns a required constraint with Kubernetes' defaults. */
  public static SpreadConstraint of(int maxSkew, String topologyKey, LabelSelector selector) {
    return new SpreadConstraint(maxSkew, topologyKey, selector, true, 1, true, false, List.of());
  }

  /** Returns a copy with another {@code minDomains}. */
  public SpreadConstraint withMinDomains(int domains) {
    return new SpreadConstraint(
        maxSkew,
        topologyKey,
        selector,
        required,
        domains,
        honorsNodeAffinity,
        honorsTaints,
        matchLabelKeys);
  }

  /** Returns a copy with other inclusion policies. */
  public SpreadConstraint honoring(boolean nodeAffinity, boolean taints) {
    return new SpreadConstraint(
        maxSkew, topologyKey, selector, required, minDomains, nodeAffinity, taints, matchLabelKeys);
  }

  /** Returns the selector for a pod with these labels, with {@code matchLabelKeys} merged in. */
  public LabelSelector selectorFor(Labels podLabels) {
    LabelSelector merged = selector;
    for (String key : matchLabelKeys) {
      String value = podLabels.get(key);
      if (value != null) {
        merged = merged.and(Requirement.in(key, value));
      }
    }
    return merged;
  }
}
