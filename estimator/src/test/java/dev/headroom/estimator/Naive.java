package dev.headroom.estimator;

import dev.headroom.core.Node;
import dev.headroom.core.Pod;
import dev.headroom.estimator.replicas.ReplicaEstimate;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.reference.NaiveReference;
import dev.headroom.reference.NaiveReference.Binding;
import dev.headroom.snapshot.ClusterSnapshot;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** The naive reference, in the estimators' types. */
public record Naive(PredicateChecker checker) {
  public record Binpacking(List<Node> nodes, List<Placement> placements, List<Pod> unplaced) {}

  private NaiveReference reference() {
    return new NaiveReference(checker);
  }

  private static List<Binding> bindings(List<Placement> placements) {
    return placements.stream().map(each -> new Binding(each.pod(), each.node())).toList();
  }

  public ReplicaEstimate replicas(ClusterSnapshot snapshot, Pod pod, int most) {
    NaiveReference.Replicas found = reference().replicas(snapshot, pod, most);
    return new ReplicaEstimate(
        found.count(),
        found.nodes(),
        found.reasons(),
        Optional.empty(),
        Optional.of(StopReason.REPLICA_LIMIT).filter(limit -> found.moreFit()),
        checker.warnings(pod));
  }

  public Map<String, Integer> reasons(ClusterSnapshot snapshot, Pod pod) {
    return reference().reasons(snapshot, pod);
  }

  public Binpacking binpack(
      ClusterSnapshot snapshot, List<PodGroup> groups, NodeTemplate template, int maxNodes) {
    List<Pod> pods = groups.stream().flatMap(group -> group.pods().stream()).toList();
    NaiveReference.Binpacking packed =
        reference().binpack(snapshot, pods, template.node(), template.daemons(), maxNodes);
    return new Binpacking(
        packed.nodes(),
        packed.bindings().stream().map(each -> new Placement(each.pod(), each.node())).toList(),
        packed.unplaced());
  }

  public Optional<String> firstRefused(
      ClusterSnapshot snapshot,
      List<Node> newNodes,
      Function<Node, NodeTemplate> templateOf,
      List<Placement> placements) {
    return reference()
        .firstRefused(
            snapshot, newNodes, node -> templateOf.apply(node).daemons(), bindings(placements));
  }

  public Optional<String> place(ClusterSnapshot snapshot, List<Placement> placements) {
    return reference().bind(snapshot, bindings(placements));
  }
}
