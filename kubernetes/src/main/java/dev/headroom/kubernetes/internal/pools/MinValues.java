package dev.headroom.kubernetes.internal.pools;

import dev.headroom.core.Labels;
import dev.headroom.core.Resources;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * A pool's {@code minValues}. Karpenter opens a node only for pods that would fit on types with so
 * many values of a label, so a type is bought only if those at least as large have that many.
 */
final class MinValues {
  private MinValues() {}

  /** Returns the types that may be bought. O(types²) at worst. */
  static List<InstanceType> flexible(List<InstanceType> types, Map<String, Integer> least) {
    return types.stream()
        .filter(
            type -> unmet(types.stream().filter(other -> standsIn(other, type)), least).isEmpty())
        .toList();
  }

  /** Returns a label of which some types have too few values, if there is one. */
  static Optional<String> unmet(Stream<InstanceType> types, Map<String, Integer> least) {
    Map<String, Set<String>> lacking = new TreeMap<>();
    least.keySet().forEach(key -> lacking.put(key, new HashSet<>()));
    for (Iterator<InstanceType> each = types.iterator(); !lacking.isEmpty() && each.hasNext(); ) {
      Labels labels = each.next().labels();
      least.forEach(
          (key, wanted) -> {
            Set<String> values = lacking.get(key);
            String value = labels.get(key);
            if (values != null && value != null && values.add(value) && values.size() >= wanted) {
              lacking.remove(key);
            }
          });
    }
    return lacking.keySet().stream().findFirst();
  }

  private static boolean standsIn(InstanceType other, InstanceType type) {
    Resources needed = type.allocatable();
    for (int i = 0; i < needed.size(); i++) {
      String name = needed.name(i);
      // Hardly any pod asks for a provider's network devices, of which each type has its own count.
      if (other.allocatable().get(name) < needed.amount(i)
          && !name.startsWith("vpc.amazonaws.com/")) {
        return false;
      }
    }
    return true;
  }
}
