package dev.headroom.predicates;

import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Why a pod has no node: each refusal text with the number of nodes that give it, most common
 * first. Every map of reasons in an answer is one of these; {@link #of(Map)} gives it back.
 * Immutable.
 */
public final class Reasons extends AbstractMap<String, Integer> {
  private final Map<String, Integer> onNodes;
  private final Map<String, Integer> onGroups;
  private final Map<String, Integer> all;
  private final List<String> binding;

  private Reasons(
      Map<String, Integer> onNodes, Map<String, Integer> onGroups, List<String> binding) {
    this.onNodes = commonestFirst(onNodes);
    this.onGroups = commonestFirst(onGroups);
    Map<String, Integer> sum = new HashMap<>(onGroups);
    onNodes.forEach((reason, nodes) -> sum.merge(reason, nodes, Integer::sum));
    this.all = onGroups.isEmpty() ? this.onNodes : commonestFirst(sum);
    this.binding =
        binding.isEmpty() ? all.keySet().stream().limit(1).toList() : List.copyOf(binding);
  }

  /** Returns an answer's reasons. Of any other counts, the commonest is taken to bind. O(size). */
  public static Reasons of(Map<String, Integer> counts) {
    return counts instanceof Reasons reasons ? reasons : new Reasons(counts, Map.of(), List.of());
  }

  /** Returns reasons from their parts. O(size). */
  public static Reasons of(
      Map<String, Integer> onNodes, Map<String, Integer> onGroups, List<String> binding) {
    return new Reasons(onNodes, onGroups, binding);
  }

  private static Map<String, Integer> commonestFirst(Map<String, Integer> counts) {
    List<Entry<String, Integer>> entries = new ArrayList<>(counts.entrySet());
    entries.sort(
        Entry.<String, Integer>comparingByValue().reversed().thenComparing(Entry.comparingByKey()));
    Map<String, Integer> sorted = new LinkedHashMap<>();
    entries.forEach(entry -> sorted.put(entry.getKey(), entry.getValue()));
    return Collections.unmodifiableMap(sorted);
  }

  /** Returns the counts of the nodes that exist, or that a plan adds. */
  public Map<String, Integer> onNodes() {
    return onNodes;
  }

  /** Returns the counts of the node groups whose next node would refuse. This map includes them. */
  public Map<String, Integer> onGroups() {
    return onGroups;
  }

  /**
   * Returns the fewest refusals without which some node would take the pod, usually one. Nodes that
   * its selectors and tolerations let it use come first. Empty if no node refuses.
   */
  public List<String> binding() {
    return binding;
  }

  @Override
  public Set<Entry<String, Integer>> entrySet() {
    return all.entrySet();
  }
}
