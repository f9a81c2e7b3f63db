package dev.headroom.snapshot.internal.index;

import dev.headroom.core.ClusterObjects;
import dev.headroom.core.Pod;
import dev.headroom.core.Resources;
import dev.headroom.snapshot.internal.nodes.FreeAmounts;
import dev.headroom.snapshot.internal.nodes.NodeState;
import dev.headroom.snapshot.internal.nodes.Nominations;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Answers each question by looking at every node and pod, as the scheduler itself does. */
public record ScanningIndexes(
    List<NodeState> nodes, Nominations nominations, ClusterObjects objects) implements Indexes {
  @Override
  public Optional<NodeState> firstNode(Predicate<NodeState> test) {
    return nodes.stream().filter(test).findFirst();
  }

  @Override
  public @Nullable NodeState node(String name) {
    return firstNode(node -> node.name().equals(name)).orElse(null);
  }

  @Override
  public FreeAmounts free(String resource) {
    return node ->
        node.node().allocatable().get(resource)
            - node.requested().get(resource)
            - (resource.equals(Resources.PODS) ? node.podCount() : 0);
  }

  @Override
  public DomainCounts pods(PodQuery query, String topologyKey, NodeScope scope) {
    DomainCounts counts = new DomainCounts();
    for (NodeState node : nodes) {
      if (scope.test(node.node())) {
        for (Pod pod : node.pods()) {
          if (query.matches(pod, objects)) {
            counts.add(node.label(topologyKey), 1);
          }
        }
      }
    }
    return counts;
  }

  @Override
  public DomainCounts domains(String topologyKey, NodeScope scope) {
    DomainCounts counts = new DomainCounts();
    for (NodeState node : nodes) {
      if (scope.test(node.node())) {
        counts.add(node.label(topologyKey), 1);
      }
    }
    return counts;
  }

  @Override
  public List<DeclaredTerm.Spread> termsSelecting(Pod pod) {
    Map<DeclaredTerm, DeclaredTerm.Spread> found = new LinkedHashMap<>();
    for (NodeState node : nodes) {
      for (Pod placed : node.pods()) {
        for (DeclaredTerm term : DeclaredTerm.allOf(placed)) {
          String domain = node.label(term.topologyKey());
          if (domain != null && term.query().matches(pod, objects)) {
            found
                .computeIfAbsent(term, unused -> new DeclaredTerm.Spread(term, new DomainCounts()))
                .owners()
                .add(domain, 1);
          }
        }
      }
    }
    return List.copyOf(found.values());
  }

  @Override
  public Set<DeclaredTerm> declaredTerms() {
    return nodes.stream()
        .flatMap(node -> node.pods().stream())
        .flatMap(pod -> DeclaredTerm.allOf(pod).stream())
        .collect(Collectors.toSet());
  }

  @Override
  public VolumeUsage volumes() {
    return VolumeUsage.of(nodes);
  }

  @Override
  public int nodeCount() {
    return nodes.size();
  }

  @Override
  public <T extends ClusterIndex> T index(ClusterIndex.Key<T> key) {
    return OnDemandIndexes.build(key, nodes);
  }

  @Override
  public int version() {
    return 0;
  }

  @Override
  public void trim() {}
}
