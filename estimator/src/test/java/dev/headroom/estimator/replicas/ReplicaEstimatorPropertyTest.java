package dev.headroom.estimator.replicas;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.core.Cluster;
import dev.headroom.core.LabelSelector;
import dev.headroom.core.Labels;
import dev.headroom.core.Node;
import dev.headroom.core.Pod;
import dev.headroom.core.SpreadConstraint;
import dev.headroom.estimator.Limits;
import dev.headroom.estimator.Naive;
import dev.headroom.estimator.Questions;
import dev.headroom.estimator.StopReason;
import dev.headroom.estimator.TestCheckers;
import dev.headroom.fixtures.RandomCluster;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.snapshot.BasicClusterSnapshot;
import dev.headroom.snapshot.ClusterSnapshot;
import dev.headroom.snapshot.DeltaClusterSnapshot;
import dev.headroom.snapshot.Fork;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class ReplicaEstimatorPropertyTest {
  @Property(seed = "1", tries = 1500)
  void equalsTheNaiveAndLeavesNoTrace(@ForAll long seed) {
    RandomCluster random = new RandomCluster(seed);
    Cluster cluster = random.chance(0.03) ? random.cluster(40) : random.cluster();
    PredicateChecker checker = TestCheckers.pick(random);
    ClusterSnapshot delta = DeltaClusterSnapshot.of(cluster);
    ClusterSnapshot basic = BasicClusterSnapshot.of(cluster);
    for (int question = 0; question < 3; question++) {
      Pod pod = random.pod();
      int most = random.chance(0.2) ? random.between(0, 12) : 1000;
      ReplicaEstimator estimator =
          new ReplicaEstimator(checker, Limits.DEFAULT.withMaxReplicas(most));
      ReplicaEstimate expected = new Naive(checker).replicas(basic, pod, most);

      assertThat(estimator.estimate(delta, pod)).isEqualTo(expected);
      assertThat(estimator.count(delta, pod))
          .isEqualTo(new ReplicaCount(expected.replicas(), expected.stoppedBy()));
      assertThat(Questions.stateOf(delta, pod)).isEqualTo(Questions.stateOf(basic, pod));

      if (delta.nodeCount() > 1 && random.chance(0.3)) {
        String name = random.pick(delta.nodes()).name();
        delta.removeNode(name);
        basic.removeNode(name);
      }
    }
  }

  @Property(seed = "1", tries = 100)
  void equalsTheNaiveWhereANodeTakesARevertedOnesSlot(@ForAll long seed) {
    RandomCluster random = new RandomCluster(seed);
    Cluster cluster = random.cluster();
    ClusterSnapshot delta = DeltaClusterSnapshot.of(cluster);
    ClusterSnapshot basic = BasicClusterSnapshot.of(cluster);
    try (Fork unused = delta.openFork()) {
      delta.addNode(random.node().named("reverted"));
    }
    Node kept = random.node().named("kept");
    delta.addNode(kept);
    basic.addNode(kept);
    PredicateChecker checker = PredicateChecker.standard();
    Pod pod = random.pod();

    assertThat(
            new ReplicaEstimator(checker, Limits.DEFAULT.withMaxReplicas(1000))
                .estimate(delta, pod))
        .isEqualTo(new Naive(checker).replicas(basic, pod, 1000));
  }

  @Property(seed = "1", tries = 2000)
  void countsExactlyAtAnyMagnitude(@ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    long free = random.nextLong() >>> random.nextInt(1, 64);
    long request = Math.max(1, free / random.nextInt(1, 1000) + random.nextInt(-1, 1));
    Node node = Node.builder("n").allocatable("memory", "" + free, "pods", "5000").build();
    Pod pod = Pod.builder("p").requests("memory", "" + request).build();

    ReplicaCount count =
        new ReplicaEstimator(PredicateChecker.standard())
            .count(DeltaClusterSnapshot.of(Cluster.of(List.of(node), List.of())), pod);

    assertThat(count.replicas()).isEqualTo(Math.min(5000, free / request));
  }

  @Property
  void aNodeThatNothingBoundsStopsAtTheLimitAndSaysSo(
      @ForAll boolean checksResources, @ForAll boolean empty) {
    Node node = Node.builder("n").allocatable("pods", "1T").build();
    List<Pod> running = empty ? List.of() : List.of(Pod.builder("running").nodeName("n").build());
    PredicateChecker checker =
        checksResources
            ? PredicateChecker.standard()
            : PredicateChecker.builder().disable("NodeResourcesFit").build();

    ReplicaEstimate estimate =
        new ReplicaEstimator(checker)
            .estimate(
                DeltaClusterSnapshot.of(Cluster.of(List.of(node), running)),
                Pod.builder("p").build());

    assertThat(estimate.replicas()).isEqualTo(Integer.MAX_VALUE - running.size());
    assertThat(estimate.stoppedBy()).contains(StopReason.REPLICA_LIMIT);
  }

  /** Two constraints force placing step by step, past enough refusals to leap over other pools. */
  @Property(seed = "1", tries = 40)
  void equalsTheNaiveAmongLargePools(@ForAll long seed) {
    RandomCluster random = new RandomCluster(seed);
    List<Node> nodes = new ArrayList<>();
    for (int pool = 0; pool < 8; pool++) {
      for (int left = random.between(1, 30); left > 0; left--) {
        nodes.add(
            Node.builder("n" + nodes.size())
                .allocatable("pods", "2")
                .label("pool", "p" + pool % 2)
                .label(Labels.ZONE, "z" + random.between(0, 1))
                .build());
      }
    }
    LabelSelector web = LabelSelector.of("app", "web");
    Pod pod =
        Pod.builder("web")
            .label("app", "web")
            .editSpec(
                spec ->
                    spec.onNodesWith("pool", "p1")
                        .spread(SpreadConstraint.of(2, Labels.ZONE, web))
                        .spread(SpreadConstraint.of(1, Labels.HOSTNAME, web)))
            .build();
    Cluster cluster = Cluster.of(nodes, List.of());
    PredicateChecker checker = PredicateChecker.standard();

    assertThat(new ReplicaEstimator(checker).estimate(DeltaClusterSnapshot.of(cluster), pod))
        .isEqualTo(new Naive(checker).replicas(BasicClusterSnapshot.of(cluster), pod, 1000));
  }

  /**
   * A node that a constraint does not count can still be judged by it, if no filter comes first.
   */
  @Property(seed = "1", tries = 300)
  void equalsTheNaiveOnNodesOutsideAConstraintsScope(@ForAll long seed) {
    RandomCluster random = new RandomCluster(seed);
    List<Node> nodes = new ArrayList<>();
    List<Pod> running = new ArrayList<>();
    for (int i = random.between(2, 8); i > 0; i--) {
      Node.Builder node = Node.builder("n" + i).allocatable("pods", "" + random.between(1, 5));
      for (String key : List.of(Labels.ZONE, "rack", "pool")) {
        if (random.chance(0.8)) {
          node.label(key, "v" + random.between(0, 1));
        }
      }
      nodes.add(node.build());
      running.add(
          Pod.builder("r" + i)
              .label("app", random.pick(List.of("web", "db")))
              .nodeName("n" + i)
              .build());
    }
    Pod pod =
        Pod.builder("web")
            .label("app", "web")
            .editSpec(
                spec ->
                    spec.onNodesWith("pool", "v0")
                        .spread(SpreadConstraint.of(1, Labels.ZONE, LabelSelector.of("app", "web")))
                        .spread(SpreadConstraint.of(1, "rack", LabelSelector.of("app", "db"))))
            .build();
    Cluster cluster = Cluster.of(nodes, running);
    PredicateChecker checker =
        random.chance(0.5)
            ? PredicateChecker.standard()
            : PredicateChecker.builder().disable("NodeAffinity").build();

    ReplicaEstimate estimate =
        new ReplicaEstimator(checker).estimate(DeltaClusterSnapshot.of(cluster), pod);

    ReplicaEstimate expected =
        new Naive(checker).replicas(BasicClusterSnapshot.of(cluster), pod, 1000);
    assertThat(estimate).isEqualTo(expected);
    for (Node node : nodes) {
      assertThat(estimate.nodes().get(node.name())).isEqualTo(expected.nodes().get(node.name()));
      assertThat(estimate.nodes().containsKey(node.name()))
          .isEqualTo(expected.nodes().containsKey(node.name()));
    }
  }

  @Example
  void theCommonestReasonComesFirst() {
    List<Node> nodes =
        List.of(
            Node.builder("small").allocatable("cpu", "1").build(),
            Node.builder("closed").unschedulable(true).build(),
            Node.builder("closed too").unschedulable(true).build());

    ReplicaEstimate estimate =
        new ReplicaEstimator(PredicateChecker.standard())
            .estimate(
                DeltaClusterSnapshot.of(Cluster.of(nodes, List.of())),
                Pod.builder("p").requests("cpu", "1").build());

    assertThat(estimate.reasons().keySet())
        .containsExactly("node(s) were unschedulable", "Insufficient cpu");
  }
}
