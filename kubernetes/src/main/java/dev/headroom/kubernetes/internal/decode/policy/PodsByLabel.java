package dev.headroom.kubernetes.internal.decode.policy;

import dev.headroom.core.LabelSelector;
import dev.headroom.core.Pod;
import dev.headroom.core.Requirement;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Narrows the pods that a selector can match, so that many selectors need not each scan them all.
 */
public final class PodsByLabel {
  private final Map<String, List<Pod>> byNamespace;

  /** By namespace and key, then by value; made for a key when a selector first asks for it. */
  private final Map<List<String>, Map<String, List<Pod>>> byLabel = new HashMap<>();

  public PodsByLabel(Collection<Pod> pods) {
    byNamespace = pods.stream().collect(Collectors.groupingBy(Pod::namespace));
  }

  /** Returns pods of a namespace, each once, among which are all that the selector matches. */
  List<Pod> candidates(String namespace, LabelSelector selector) {
    List<Pod> all = byNamespace.getOrDefault(namespace, List.of());
    List<List<Pod>> fewest = List.of(all);
    for (Requirement each : selector.requirements()) {
      if (each.operator() == Requirement.Operator.IN) {
        Map<String, List<Pod>> byValue =
            byLabel.computeIfAbsent(
                List.of(namespace, each.key()), unused -> byValue(all, each.key()));
        List<List<Pod>> found =
            each.values().stream()
                .distinct()
                .map(value -> byValue.getOrDefault(value, List.of()))
                .toList();
        fewest = count(found) < count(fewest) ? found : fewest;
      }
    }
    return fewest.stream().flatMap(List::stream).toList();
  }

  private static int count(List<List<Pod>> lists) {
    return lists.stream().mapToInt(List::size).sum();
  }

  private static Map<String, List<Pod>> byValue(List<Pod> pods, String key) {
    return pods.stream()
        .filter(pod -> pod.labels().containsKey(key))
        .collect(Collectors.groupingBy(pod -> pod.labels().get(key)));
  }
}
