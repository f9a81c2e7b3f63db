package dev.headroom.estimator.binpacking;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.core.Cluster;
import dev.headroom.core.Labels;
import dev.headroom.core.Node;
import dev.headroom.core.NodeSelector;
import dev.headroom.core.NodeSelectorTerm;
import dev.headroom.core.Pod;
import dev.headroom.core.Requirement;
import dev.headroom.core.Workload;
import dev.headroom.estimator.Limits;
import dev.headroom.estimator.Naive;
import dev.headroom.estimator.NodeTemplate;
import dev.headroom.estimator.PodGroup;
import dev.headroom.estimator.Questions;
import dev.headroom.estimator.TestCheckers;
import dev.headroom.estimator.Unplaced;
import dev.headroom.fixtures.RandomCluster;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.snapshot.BasicClusterSnapshot;
import dev.headroom.snapshot.ClusterSnapshot;
import dev.headroom.snapshot.DeltaClusterSnapshot;
import dev.headroom.testkit.PlanReplay;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class BinpackingEstimatorPropertyTest {
  @Property(seed = "1", tries = 1500)
  void equalsTheNaiveReplaysAndLeavesNoTrace(@ForAll long seed) {
    RandomCluster random = new RandomCluster(seed);
    Cluster cluster = random.cluster(random.between(0, 5));
    PredicateChecker checker = TestCheckers.pick(random);
    NodeTemplate template = new NodeTemplate(random.node(), random.daemons());
    List<Pod> pods = random.pendingPods();
    int maxNodes = random.chance(0.2) ? random.between(0, 4) : 1000;
    ClusterSnapshot delta = DeltaClusterSnapshot.of(cluster);
    ClusterSnapshot basic = BasicClusterSnapshot.of(cluster);
    BinpackingEstimator estimator =
        new BinpackingEstimator(checker, Limits.DEFAULT.withMaxNodes(maxNodes));
    Naive naive = new Naive(checker);

    List<PodGroup> groups = estimator.group(delta, pods, template);
    BinpackingEstimate estimate = estimator.estimateGroups(delta, groups, template);

    Naive.Binpacking expected = naive.binpack(basic, groups, template, maxNodes);
    assertThat(estimate.placements()).isEqualTo(expected.placements());
    assertThat(estimate.nodes()).isEqualTo(expected.nodes());
    assertThat(estimate.unplaced()).map(Unplaced::pod).isEqualTo(expected.unplaced());
    assertThat(estimate.placements().size() + estimate.unplaced().size()).isEqualTo(pods.size());
    PlanReplay.on(cluster, checker).assertReplays(estimate, template);
    assertThat(Questions.stateOf(delta, pods.get(0)))
        .isEqualTo(Questions.stateOf(basic, pods.get(0)));
  }

  /** Enough nodes for the search tree to have several levels. */
  @Property(seed = "1", tries = 8)
  void equalsTheNaiveOnHundredsOfNodes(@ForAll long seed) {
    RandomCluster random = new RandomCluster(seed);
    List<Pod> pods = new ArrayList<>();
    for (int i = 0; i < 400; i++) {
      Pod.Builder pod =
          Pod.builder("shape-" + i)
              .requests(
                  "cpu", random.between(1, 900) + "m", "memory", random.between(1, 900) + "Mi");
      pods.addAll(
          Workload.of(
                  (random.chance(0.3) ? pod.requests("example.com/gpu", "1") : pod).build(),
                  random.between(1, 3))
              .pods());
    }
    NodeTemplate template =
        NodeTemplate.of(
            Node.builder("small")
                .allocatable("cpu", "1", "memory", "1Gi", "example.com/gpu", "1")
                .build());
    ClusterSnapshot snapshot = new DeltaClusterSnapshot();
    BinpackingEstimator estimator = new BinpackingEstimator(PredicateChecker.standard());
    List<PodGroup> groups = estimator.group(snapshot, pods, template);

    BinpackingEstimate estimate = estimator.estimateGroups(snapshot, groups, template);

    assertThat(estimate.nodeCount()).isGreaterThan(256);
    assertThat(estimate.placements())
        .isEqualTo(
            new Naive(PredicateChecker.standard())
                .binpack(snapshot, groups, template, 10_000)
                .placements());
  }

  /** The nodes of the last group are listed without being added to the cluster. */
  @Property(seed = "1", tries = 300)
  void equalsTheNaiveWhenTheLastGroupNeedsManyNodes(@ForAll long seed) {
    RandomCluster random = new RandomCluster(seed);
    Cluster cluster = random.cluster(random.between(0, 3));
    NodeTemplate template = new NodeTemplate(random.node(), random.daemons());
    Pod.Builder last =
        (random.chance(0.5)
            ? random.pod().toBuilder()
            : Pod.builder("last").requests("cpu", "700m"));
    if (random.chance(0.3)) {
      Requirement notTheThird =
          new Requirement(
              Labels.HOSTNAME,
              Requirement.Operator.NOT_IN,
              List.of(template.node().name() + "-new-3"));
      last.editSpec(
          spec ->
              spec.nodeAffinity(
                  new NodeSelector(
                      List.of(new NodeSelectorTerm(List.of(notTheThird), List.of())))));
    }
    List<Pod> pods = new ArrayList<>(Workload.of(last.build(), random.between(10, 40)).pods());
    pods.addAll(random.chance(0.5) ? random.pendingPods() : List.of());
    int maxNodes = random.chance(0.3) ? random.between(1, 6) : 1000;
    PredicateChecker checker = PredicateChecker.standard();
    BinpackingEstimator estimator =
        new BinpackingEstimator(checker, Limits.DEFAULT.withMaxNodes(maxNodes));
    ClusterSnapshot delta = DeltaClusterSnapshot.of(cluster);
    List<PodGroup> groups = estimator.group(delta, pods, template);

    BinpackingEstimate estimate = estimator.estimateGroups(delta, groups, template);

    Naive.Binpacking expected =
        new Naive(checker).binpack(BasicClusterSnapshot.of(cluster), groups, template, maxNodes);
    assertThat(estimate.placements()).isEqualTo(expected.placements());
    assertThat(estimate.nodes()).isEqualTo(expected.nodes());
    assertThat(estimate.unplaced()).map(Unplaced::pod).isEqualTo(expected.unplaced());
    // Reading by index takes another way than iterating.
    assertThat(
            IntStream.range(0, estimate.placements().size()).mapToObj(estimate.placements()::get))
        .containsExactlyElementsOf(estimate.placements());
  }
}
