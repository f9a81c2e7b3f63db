package dev.headroom.estimator.internal.reference;

import dev.headroom.core.Node;
import dev.headroom.core.Pod;
import dev.headroom.estimator.NodeTemplate;
import dev.headroom.estimator.Placement;
import dev.headroom.estimator.PodGroup;
import dev.headroom.estimator.StopReason;
import dev.headroom.estimator.internal.Blueprint;
import dev.headroom.estimator.internal.Copies;
import dev.headroom.estimator.internal.SizeOrder;
import dev.headroom.estimator.replicas.ReplicaEstimate;
import dev.headroom.predicates.Explanation;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.predicates.Refusal;
import dev.headroom.snapshot.ClusterSnapshot;
import dev.headroom.snapshot.Fork;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * The definition of the estimators' answers: one pod at a time, a fresh PreFilter for each, and
 * every node tried from the first. It uses the public API alone, and is meant for a {@link
 * BasicClusterSnapshot}.
 */
public final class NaiveReference {
  /** A binpacking, in plain lists. */
  public record Binpacking(List<Node> nodes, List<Placement> placements, List<Pod> unplaced) {}

  private final PredicateChecker checker;

  public NaiveReference(PredicateChecker checker) {
    this.checker = checker;
  }

  /** Counts copies of a pod, up to a limit. */
  public ReplicaEstimate replicas(ClusterSnapshot snapshot, Pod pod, int most) {
    List<Pod> replicas = Copies.replicasOf(pod);
    Map<String, Integer> nodes = new HashMap<>();
    try (Fork unused = snapshot.openFork()) {
      for (int count = 0; ; count++) {
        Optional<String> node = checker.findNode(snapshot, replicas.get(count));
        if (node.isEmpty() || count == most) {
          Map<String, Integer> reasons = reasons(snapshot, replicas.get(count));
          return new ReplicaEstimate(
              count,
              nodes,
              reasons,
              Optional.empty(),
              node.map(name -> StopReason.REPLICA_LIMIT),
              checker.warnings(pod));
        }
        snapshot.forceAddPod(replicas.get(count), node.get());
        nodes.merge(node.get(), 1, Integer::sum);
      }
    }
  }

  /**
   * Returns how many nodes give each reason against a pod; a PreFilter's refusal counts for all.
   */
  public Map<String, Integer> reasons(ClusterSnapshot snapshot, Pod pod) {
    Explanation explanation = checker.explain(snapshot, pod);
    return explanation
        .podRefusal()
        .filter(refusal -> snapshot.nodeCount() > 0)
        .map(refusal -> Map.of(refusal.reasons().get(0), snapshot.nodeCount()))
        .orElse(explanation.reasons());
  }

  /** Packs groups first-fit decreasing, again and again until the plan replays on its nodes. */
  public Binpacking binpack(
      ClusterSnapshot snapshot, List<PodGroup> groups, NodeTemplate template, int maxNodes) {
    List<Pod> pods =
        SizeOrder.largestFirst(groups, template.node().allocatable()).stream()
            .flatMap(group -> group.pods().stream())
            .toList();
    Binpacking packed = attempt(snapshot, pods, template, 0, maxNodes);
    while (firstRefused(snapshot, packed.nodes(), node -> template, packed.placements())
        .isPresent()) {
      packed = attempt(snapshot, pods, template, packed.nodes().size(), maxNodes);
    }
    Set<String> used =
        packed.placements().stream().map(Placement::node).collect(Collectors.toSet());
    List<Node> kept = packed.nodes().stream().filter(node -> used.contains(node.name())).toList();
    boolean replays =
        kept.size() < packed.nodes().size()
            && firstRefused(snapshot, kept, node -> template, packed.placements()).isEmpty();
    return replays ? new Binpacking(kept, packed.placements(), packed.unplaced()) : packed;
  }

  private Binpacking attempt(
      ClusterSnapshot snapshot,
      List<Pod> pods,
      NodeTemplate template,
      int alreadyOpen,
      int maxNodes) {
    Blueprint blueprint = new Blueprint(template);
    List<Node> nodes = new ArrayList<>();
    List<Placement> placements = new ArrayList<>();
    List<Pod> waiting = pods;
    try (Fork unused = snapshot.openFork()) {
      while (nodes.size() < alreadyOpen) {
        nodes.add(blueprint.node(nodes.size() + 1));
        add(snapshot, nodes.get(nodes.size() - 1), template);
      }
      for (int before = -1; placements.size() > before; ) {
        before = placements.size();
        List<Pod> left = new ArrayList<>();
        for (Pod pod : waiting) {
          Optional<String> node =
              checker.findNode(snapshot, pod, nodes.stream().map(Node::name).toList());
          if (node.isEmpty()
              && nodes.size() < maxNodes
              && opens(snapshot, blueprint.node(nodes.size() + 1), template, pod)) {
            nodes.add(blueprint.node(nodes.size() + 1));
            node = Optional.of(nodes.get(nodes.size() - 1).name());
          }
          if (node.isPresent()) {
            snapshot.forceAddPod(pod, node.get());
            placements.add(new Placement(pod, node.get()));
          } else {
            left.add(pod);
          }
        }
        waiting = left;
      }
    }
    return new Binpacking(nodes, placements, waiting);
  }

  private boolean opens(ClusterSnapshot snapshot, Node node, NodeTemplate template, Pod pod) {
    add(snapshot, node, template);
    boolean takes = checker.check(snapshot, pod, node.name()).isEmpty();
    if (!takes) {
      snapshot.removeNode(node.name());
    }
    return takes;
  }

  private static void add(ClusterSnapshot snapshot, Node node, NodeTemplate template) {
    snapshot.addNode(
        node,
        template.daemons().stream()
            .map(
                pod ->
                    pod.toBuilder()
                        .name(pod.name() + "-" + node.name())
                        .nodeName(node.name())
                        .build())
            .toList());
  }

  /** Adds the new nodes, replays the placements, and describes the first that a filter refuses. */
  public Optional<String> firstRefused(
      ClusterSnapshot snapshot,
      List<Node> newNodes,
      Function<Node, NodeTemplate> templateOf,
      List<Placement> placements) {
    try (Fork unused = snapshot.openFork()) {
      for (Node node : newNodes) {
        add(snapshot, node, templateOf.apply(node));
      }
      return place(snapshot, placements);
    }
  }

  /** Makes placements in order, for good, and describes the first that a filter refuses. */
  public Optional<String> place(ClusterSnapshot snapshot, List<Placement> placements) {
    for (Placement placement : placements) {
      Optional<Refusal> refusal = checker.check(snapshot, placement.pod(), placement.node());
      if (refusal.isPresent()) {
        return Optional.of(placement + ": " + refusal.get());
      }
      snapshot.forceAddPod(placement.pod(), placement.node());
    }
    return Optional.empty();
  }
}
