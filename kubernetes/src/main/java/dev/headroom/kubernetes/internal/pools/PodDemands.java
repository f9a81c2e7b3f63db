package dev.headroom.kubernetes.internal.pools;

import dev.headroom.core.Cluster;
import dev.headroom.core.DaemonSet;
import dev.headroom.core.Labels;
import dev.headroom.core.NodeSelector;
import dev.headroom.core.NodeSelectorTerm;
import dev.headroom.core.Pod;
import dev.headroom.core.Requirement;
import dev.headroom.core.Workload;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * What pods ask of nodes' labels. Karpenter gives a label that a pool leaves open whichever value a
 * pod wants, so only the values that are wanted need a node group.
 */
final class PodDemands {
  /** One pod for each way of selecting nodes. */
  private final Map<List<Object>, Pod> selecting = new LinkedHashMap<>();

  private final Map<String, Set<String>> values = new TreeMap<>();

  PodDemands(Cluster cluster, List<Workload> workloads) {
    // A daemon pod is bound to its node by name, and its set's template says the rest.
    cluster.pods().stream().filter(pod -> !pod.status().isFinished()).forEach(this::add);
    cluster.objects().list(DaemonSet.class).forEach(set -> add(set.template()));
    workloads.forEach(workload -> add(workload.template()));
  }

  private void add(Pod pod) {
    Labels selector = pod.spec().nodeSelector();
    NodeSelector affinity = pod.spec().nodeAffinity();
    List<NodeSelectorTerm> terms = affinity == null ? List.of() : affinity.terms();
    pod.spec().spreadConstraints().forEach(spread -> valuesOf(spread.topologyKey()));
    if ((selector.isEmpty() && terms.isEmpty())
        || terms.stream().anyMatch(term -> !term.fields().isEmpty())
        || selecting.putIfAbsent(List.of(selector, terms), pod) != null) {
      return;
    }
    selector.forEach((key, value) -> valuesOf(key).add(value));
    for (NodeSelectorTerm term : terms) {
      for (Requirement each : term.labels()) {
        Set<String> wanted = valuesOf(each.key());
        if (each.operator() == Requirement.Operator.IN) {
          wanted.addAll(each.values());
        }
      }
    }
  }

  private Set<String> valuesOf(String key) {
    return values.computeIfAbsent(key, unused -> new TreeSet<>());
  }

  /** Returns the labels that any pod selects or spreads by. */
  Set<String> keys() {
    return values.keySet();
  }

  /** Returns the values of a label that any pod selects. */
  Set<String> wanted(String key) {
    return values.getOrDefault(key, Set.of());
  }

  Collection<Pod> selectingPods() {
    return selecting.values();
  }
}
