package dev.headroom.reference;

import dev.headroom.core.Node;
import dev.headroom.core.Pod;
import dev.headroom.predicates.Explanation;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.predicates.Refusal;
import dev.headroom.snapshot.BasicClusterSnapshot;
import dev.headroom.snapshot.ClusterSnapshot;
import dev.headroom.snapshot.Fork;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * The definition of the estimators' answers: one pod at a time, a fresh PreFilter for each, and
 * every node tried from the first. It cannot see the estimators, so it orders and names pods and
 * nodes by itself. It is meant for a {@link BasicClusterSnapshot}.
 */
public final class NaiveReference {
  /** A pod, and the node that it goes to. */
  public record Binding(Pod pod, String node) {}

  /** The copies that fit, where, why the next does not, and whether it would but for the limit. */
  public record Replicas(
      int count, Map<String, Integer> nodes, Map<String, Integer> reasons, boolean moreFit) {}

  /** A binpacking, in plain lists. */
  public record Binpacking(List<Node> nodes, List<Binding> bindings, List<Pod> unplaced) {}

  private final PredicateChecker checker;

  /** Takes the plugins to ask. */
  public NaiveReference(PredicateChecker checker) {
    this.checker = checker;
  }

  /** Returns a new pod like another, as the estimators name it. */
  public static Pod replica(Pod pod, int ordinal) {
    return pod.replacement().toBuilder()
        .name(pod.name() + "-replica-" + ordinal)
        .nodeName(pod.nodeName())
        .build();
  }

  /** Counts copies of a pod, up to a limit. Under affinity, each node is tried for the first. */
  public Replicas replicas(ClusterSnapshot snapshot, Pod pod, int most) {
    Replicas best = replicas(snapshot, pod, most, Optional.empty());
    if (!pod.spec().podAffinity().isEmpty()) {
      for (String first : checker.explain(snapshot, replica(pod, 0)).feasibleNodes()) {
        Replicas other = replicas(snapshot, pod, most, Optional.of(first));
        best = other.count() > best.count() ? other : best;
      }
    }
    return best;
  }

  private Replicas replicas(ClusterSnapshot snapshot, Pod pod, int most, Optional<String> first) {
    Map<String, Integer> nodes = new HashMap<>();
    try (Fork unused = snapshot.openFork()) {
      for (int count = 0; ; count++) {
        Pod next = replica(pod, count);
        Optional<String> node =
            count == 0 && first.isPresent() ? first : checker.findNode(snapshot, next);
        if (node.isEmpty() || count == most) {
          return new Replicas(count, nodes, reasons(snapshot, next), node.isPresent());
        }
        snapshot.forceAddPod(next, node.get());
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

  /** Packs pods first-fit decreasing, again and again until the plan replays on its nodes. */
  public Binpacking binpack(
      ClusterSnapshot snapshot, List<Pod> given, Node template, List<Pod> daemons, int maxNodes) {
    List<Pod> pods = new ArrayList<>(given);
    pods.sort(Comparator.comparingDouble(pod -> -shareOf(template, pod)));
    Binpacking packed = attempt(snapshot, pods, template, daemons, 0, maxNodes);
    while (firstRefused(snapshot, packed.nodes(), node -> daemons, packed.bindings()).isPresent()) {
      packed = attempt(snapshot, pods, template, daemons, packed.nodes().size(), maxNodes);
    }
    Set<String> used = packed.bindings().stream().map(Binding::node).collect(Collectors.toSet());
    List<Node> kept = packed.nodes().stream().filter(node -> used.contains(node.name())).toList();
    boolean replays =
        kept.size() < packed.nodes().size()
            && firstRefused(snapshot, kept, node -> daemons, packed.bindings()).isEmpty();
    return replays ? new Binpacking(kept, packed.bindings(), packed.unplaced()) : packed;
  }

  private static double shareOf(Node node, Pod pod) {
    double sum = 0;
    for (String resource : node.allocatable().names()) {
      long whole = node.allocatable().get(resource);
      sum += whole == 0 ? 0 : (double) pod.spec().requests().get(resource) / (double) whole;
    }
    return sum;
  }

  private Binpacking attempt(
      ClusterSnapshot snapshot,
      List<Pod> pods,
      Node template,
      List<Pod> daemons,
      int alreadyOpen,
      int maxNodes) {
    Node simulated = template.toBuilder().annotation("headroom.dev/simulated", "true").build();
    List<Node> nodes = new ArrayList<>();
    Supplier<Node> nextNode = () -> simulated.named(template.name() + "-new-" + (nodes.size() + 1));
    List<Binding> bindings = new ArrayList<>();
    List<Pod> waiting = pods;
    try (Fork unused = snapshot.openFork()) {
      while (nodes.size() < alreadyOpen) {
        add(snapshot, nextNode.get(), daemons);
        nodes.add(nextNode.get());
      }
      for (int before = -1; bindings.size() > before; ) {
        before = bindings.size();
        List<Pod> left = new ArrayList<>();
        for (Pod pod : waiting) {
          Optional<String> node =
              checker.findNode(snapshot, pod, nodes.stream().map(Node::name).toList());
          if (node.isEmpty()
              && nodes.size() < maxNodes
              && opens(snapshot, nextNode.get(), daemons, pod)) {
            node = Optional.of(nextNode.get().name());
            nodes.add(nextNode.get());
          }
          if (node.isPresent()) {
            snapshot.forceAddPod(pod, node.get());
            bindings.add(new Binding(pod, node.get()));
          } else {
            left.add(pod);
          }
        }
        waiting = left;
      }
    }
    return new Binpacking(nodes, bindings, waiting);
  }

  private boolean opens(ClusterSnapshot snapshot, Node node, List<Pod> daemons, Pod pod) {
    add(snapshot, node, daemons);
    boolean takes = checker.check(snapshot, pod, node.name()).isEmpty();
    if (!takes) {
      snapshot.removeNode(node.name());
    }
    return takes;
  }

  private static void add(ClusterSnapshot snapshot, Node node, List<Pod> daemons) {
    snapshot.addNode(
        node,
        daemons.stream()
            .map(
                pod ->
                    pod.toBuilder()
                        .name(pod.name() + "-" + node.name())
                        .nodeName(node.name())
                        .build())
            .toList());
  }

  /** Adds the new nodes, makes the bindings, and describes the first that a filter refuses. */
  public Optional<String> firstRefused(
      ClusterSnapshot snapshot,
      List<Node> newNodes,
      Function<Node, List<Pod>> daemonsOf,
      List<Binding> bindings) {
    try (Fork unused = snapshot.openFork()) {
      for (Node node : newNodes) {
        add(snapshot, node, daemonsOf.apply(node));
      }
      return bind(snapshot, bindings);
    }
  }

  /** Makes bindings in order, for good, and describes the first that a filter refuses. */
  public Optional<String> bind(ClusterSnapshot snapshot, List<Binding> bindings) {
    for (Binding binding : bindings) {
      Optional<Refusal> refusal = checker.check(snapshot, binding.pod(), binding.node());
      if (refusal.isPresent()) {
        return Optional.of(binding + ": " + refusal.get());
      }
      snapshot.forceAddPod(binding.pod(), binding.node());
    }
    return Optional.empty();
  }
}
