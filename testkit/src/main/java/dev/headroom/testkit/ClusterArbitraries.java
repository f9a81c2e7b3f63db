package dev.headroom.testkit;

import dev.headroom.core.Cluster;
import dev.headroom.core.ClusterObjects;
import dev.headroom.core.LabelSelector;
import dev.headroom.core.Node;
import dev.headroom.core.NodeGroup;
import dev.headroom.core.Pod;
import dev.headroom.predicates.PredicateChecker;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.RandomDistribution;

/**
 * Arbitraries for small clusters, made of nodes and pods that you may replace. They shrink towards
 * one plain node and no pods, and jqwik reports them as {@linkplain ClusterYaml YAML}.
 *
 * <p>A {@code @ForAll} parameter of any type that is drawn here needs no provider, and comes from
 * {@link #DEFAULT}. Immutable and thread-safe. Drawing a cluster costs O(nodes × pods²).
 */
public final class ClusterArbitraries {
  /**
   * Nodes are in zone {@code a}, {@code b} or {@code c}, and some have GPUs or a taint. Pods have
   * the label {@code app}, and some have a priority, a toleration, a GPU, a host port, a node
   * selector, affinity, anti-affinity or spread.
   */
  public static final ClusterArbitraries DEFAULT =
      new ClusterArbitraries(
          Parts.nodes(),
          Parts.pods(),
          Arbitraries.just(ClusterObjects.NONE),
          PredicateChecker.standard());

  private static final int MOST_NODES = 8;

  private final Arbitrary<Node> nodes;
  private final Arbitrary<Pod> pods;
  private final Arbitrary<ClusterObjects> objects;
  private final PredicateChecker checker;

  private ClusterArbitraries(
      Arbitrary<Node> nodes,
      Arbitrary<Pod> pods,
      Arbitrary<ClusterObjects> objects,
      PredicateChecker checker) {
    this.nodes = nodes;
    this.pods = pods;
    this.objects = objects;
    this.checker = checker;
  }

  /** Returns arbitraries whose nodes and templates are these, under names of their own. */
  public ClusterArbitraries withNodes(Arbitrary<Node> value) {
    return new ClusterArbitraries(value, pods, objects, checker);
  }

  /** Returns arbitraries whose workloads are replicas of these pending pods. */
  public ClusterArbitraries withPods(Arbitrary<Pod> value) {
    return new ClusterArbitraries(nodes, value, objects, checker);
  }

  /** Returns arbitraries whose clusters also hold these objects. */
  public ClusterArbitraries withObjects(Arbitrary<ClusterObjects> value) {
    return new ClusterArbitraries(nodes, pods, value, checker);
  }

  /** Returns arbitraries whose running pods were each bound where this checker allowed. */
  public ClusterArbitraries withChecker(PredicateChecker value) {
    return new ClusterArbitraries(nodes, pods, objects, value);
  }

  /** Returns single nodes. Their names repeat, and are none of a cluster's. */
  public Arbitrary<Node> nodes() {
    return nodes;
  }

  /** Returns single pending pods. Their names repeat, and are none of a cluster's. */
  public Arbitrary<Pod> pods() {
    return pods;
  }

  /** Returns clusters of 1 to 8 nodes; see {@link #clusters(Arbitrary)}. */
  public Arbitrary<Cluster> clusters() {
    return clusters(listOf(inPool(nodes), 1, MOST_NODES));
  }

  /**
   * Returns clusters of some nodes, which are renamed, and of up to 6 workloads of up to 6
   * replicas. A replica that no node takes is pending. Some have a DaemonSet or a disruption
   * budget.
   */
  public Arbitrary<Cluster> clusters(Arbitrary<List<Node>> fleets) {
    return Combinators.combine(
            fleets,
            listOf(workloads(), 0, 6),
            between(0, 2).optional(0.25),
            Arbitraries.of(false, true),
            objects)
        .as(new Drafts(checker)::cluster)
        .withoutEdgeCases();
  }

  /** Returns the replicas of 1 to 4 new workloads, whose names are none of a cluster's. */
  public Arbitrary<List<Pod>> pendingPods() {
    return opaque(
        listOf(workloads(), 1, 4),
        all ->
            IntStream.range(0, all.size())
                .boxed()
                .flatMap(i -> Drafts.replicas(all.get(i), "new" + i).stream())
                .toList());
  }

  /**
   * Returns 1 to 3 priced groups, some with a maximum. The members of each are the nodes with its
   * name in the label {@code pool}, as those of {@link #clusters()} have it.
   */
  public Arbitrary<List<NodeGroup>> groups() {
    Arbitrary<NodeGroup> group =
        Combinators.combine(
                nodes,
                Arbitraries.of(1.0, 0.25, 0.5, 3.0),
                Arbitraries.of(Integer.MAX_VALUE, 100, 5, 2))
            .as(
                (node, price, most) ->
                    NodeGroup.builder("group", node).pricePerHour(price).maxSize(most).build());
    return opaque(
        listOf(group, 1, 3),
        all -> IntStream.range(0, all.size()).mapToObj(i -> numbered(all.get(i), i)).toList());
  }

  /**
   * Returns histories of 1 to 8 changes, each of which starts where the one before it ended. Pods
   * come and go, and nodes join, go, are cordoned or get other labels.
   */
  public Arbitrary<List<Change>> changes() {
    Arbitrary<Drafts.Edit> edit =
        Combinators.combine(
                Arbitraries.of(Drafts.Edit.Kind.class), between(0, 40), inPool(nodes), pods)
            .as(Drafts.Edit::new);
    return Combinators.combine(clusters(), listOf(edit, 1, 8))
        .as(new Drafts(checker)::changes)
        .withoutEdgeCases();
  }

  private Arbitrary<Drafts.Replicas> workloads() {
    return Combinators.combine(pods, between(1, 6), between(0, MOST_NODES - 1), between(0, 2))
        .as(Drafts.Replicas::new);
  }

  private static Arbitrary<Node> inPool(Arbitrary<Node> nodes) {
    return Combinators.combine(nodes, between(0, 2))
        .as(
            (node, pool) ->
                node.labels().containsKey(Parts.POOL)
                    ? node
                    : node.toBuilder().label(Parts.POOL, pool(pool)).build());
  }

  private static NodeGroup numbered(NodeGroup group, int number) {
    String name = pool(number);
    return NodeGroup.builder(
            name, group.template().named(name).toBuilder().label(Parts.POOL, name).build())
        .members(LabelSelector.of(Parts.POOL, name))
        .pricePerHour(group.pricePerHour())
        .maxSize(group.maxSize())
        .build();
  }

  private static String pool(int number) {
    return "pool-" + number;
  }

  private static Arbitrary<Integer> between(int least, int most) {
    return Arbitraries.integers()
        .between(least, most)
        .withDistribution(RandomDistribution.uniform());
  }

  /** Unlike {@code map}, keeps jqwik from shrinking one parameter's list into another's. */
  private static <T, R> Arbitrary<R> opaque(Arbitrary<T> source, Function<T, R> mapper) {
    return Combinators.combine(List.of(source))
        .as(values -> mapper.apply(values.get(0)))
        .withoutEdgeCases();
  }

  private static <T> Arbitrary<List<T>> listOf(Arbitrary<T> element, int least, int most) {
    return element
        .withoutEdgeCases()
        .list()
        .ofMinSize(least)
        .ofMaxSize(most)
        .withSizeDistribution(RandomDistribution.uniform())
        .withoutEdgeCases();
  }
}
