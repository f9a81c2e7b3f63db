package dev.headroom.estimator.binpacking;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.headroom.core.Cluster;
import dev.headroom.core.LabelSelector;
import dev.headroom.core.Labels;
import dev.headroom.core.Node;
import dev.headroom.core.Owner;
import dev.headroom.core.Pod;
import dev.headroom.core.PodAffinityTerm;
import dev.headroom.core.SpreadConstraint;
import dev.headroom.core.Workload;
import dev.headroom.estimator.Limits;
import dev.headroom.estimator.NodeTemplate;
import dev.headroom.estimator.Placement;
import dev.headroom.estimator.PodGroup;
import dev.headroom.estimator.Questions;
import dev.headroom.estimator.StopReason;
import dev.headroom.estimator.TestCheckers;
import dev.headroom.estimator.Unplaced;
import dev.headroom.fixtures.RandomCluster;
import dev.headroom.predicates.FilterPlugin;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.predicates.Verdict;
import dev.headroom.snapshot.BasicClusterSnapshot;
import dev.headroom.snapshot.ClusterSnapshot;
import dev.headroom.snapshot.DeltaClusterSnapshot;
import dev.headroom.testkit.PlanReplay;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class BinpackingEstimatorTest {
  private final ClusterSnapshot snapshot = new DeltaClusterSnapshot();
  private final NodeTemplate template =
      NodeTemplate.of(
          Node.builder("std")
              .allocatable("cpu", "4", "memory", "16Gi", "example.com/gpu", "4")
              .build());
  private final BinpackingEstimator estimator =
      new BinpackingEstimator(PredicateChecker.standard());

  private static PodGroup copies(String name, int count, String... requests) {
    return PodGroup.of(Workload.of(Pod.builder(name).requests(requests).build(), count));
  }

  @Test
  void takesTheLargestPodsFirstOverAllResources() {
    List<PodGroup> groups =
        List.of(
            copies("light", 4, "cpu", "200m", "example.com/gpu", "1"),
            copies("heavy", 4, "cpu", "100m", "example.com/gpu", "3"));

    BinpackingEstimate estimate = estimator.estimateGroups(snapshot, groups, template);

    assertThat(estimate.nodes())
        .map(node -> node.labels().get(Labels.HOSTNAME))
        .containsExactly("std-new-1", "std-new-2", "std-new-3", "std-new-4");
    assertThat(estimate.placements().get(0).pod().name()).isEqualTo("heavy-0");
    assertThat(estimate.stoppedBy()).isEmpty();
  }

  @Test
  void aPodThatFitsNoNewNodeIsLeftWithReasonsAndNoLimitIsBlamed() {
    BinpackingEstimate estimate =
        estimator.estimateGroups(
            snapshot, List.of(copies("giant", Integer.MAX_VALUE, "cpu", "5")), template);

    assertThat(estimate.nodeCount()).isZero();
    assertThat(estimate.stoppedBy()).isEmpty();
    assertThat(estimate.unplaced().size()).isEqualTo(Integer.MAX_VALUE);
    assertThat(estimate.unplaced().get(Integer.MAX_VALUE - 1).reasons())
        .isEqualTo(Map.of("Insufficient cpu", 1));
  }

  @Test
  void stopsAtTheNodeLimitAndStillFillsTheNodesItHas() {
    BinpackingEstimate estimate =
        new BinpackingEstimator(PredicateChecker.standard(), Limits.DEFAULT.withMaxNodes(2))
            .estimateGroups(
                snapshot,
                List.of(copies("big", 3, "cpu", "3"), copies("small", 2, "cpu", "1")),
                template);

    assertThat(estimate.stoppedBy()).contains(StopReason.NODE_LIMIT);
    assertThat(estimate.placements()).hasSize(4);
    assertThat(estimate.unplaced())
        .map(unplaced -> unplaced.pod().name(), Unplaced::reasons)
        .containsExactly(tuple("big-2", Map.of("Insufficient cpu", 2)));
  }

  @Property(seed = "1", tries = 200)
  void aPlanCutShortByTimeSaysSoAndStillReplays(@ForAll long seed) {
    RandomCluster random = new RandomCluster(seed);
    Cluster cluster = random.cluster();
    NodeTemplate any = new NodeTemplate(random.node(), random.daemons());
    List<Pod> pods = random.pendingPods();
    BinpackingEstimate whole = estimator.estimate(DeltaClusterSnapshot.of(cluster), pods, any);

    BinpackingEstimate cut =
        new BinpackingEstimator(
                PredicateChecker.standard(), Questions.timeFor(random.between(0, 30)))
            .estimate(BasicClusterSnapshot.of(cluster), pods, any);

    if (cut.stoppedBy().isEmpty()) {
      assertThat(cut).isEqualTo(whole);
    } else {
      assertThat(cut.stoppedBy()).contains(StopReason.TIME_LIMIT);
    }
    assertThat(
            Stream.concat(
                cut.placements().stream().map(Placement::pod),
                cut.unplaced().stream().map(Unplaced::pod)))
        .containsExactlyInAnyOrderElementsOf(pods);
    PlanReplay.on(cluster, PredicateChecker.standard()).assertReplays(cut, any);
  }

  @Test
  void noTimeAtAllIsAStopAndNotAnAnswerOfZero() {
    assertThat(
            new BinpackingEstimator(PredicateChecker.standard(), Questions.timeFor(0))
                .estimateGroups(snapshot, List.of(copies("web", 1, "cpu", "1")), template)
                .stoppedBy())
        .contains(StopReason.TIME_LIMIT);
  }

  @Test
  void spreadOverHostsHoldsWithAllNewNodesPresent() {
    Pod pod =
        Pod.builder("web")
            .label("app", "web")
            .requests("cpu", "1")
            .editSpec(
                spec ->
                    spec.spread(
                        SpreadConstraint.of(1, Labels.HOSTNAME, LabelSelector.of("app", "web"))))
            .build();

    BinpackingEstimate estimate =
        estimator.estimate(snapshot, Workload.of(pod, 9).pods(), template);

    assertThat(
            estimate.placements().stream()
                .collect(Collectors.groupingBy(Placement::node, Collectors.counting()))
                .values())
        .containsExactly(3L, 3L, 3L);
  }

  @Test
  void newNodesNeverTakeAPresentName() {
    snapshot.addNode(Node.builder("std-new-1").build());

    assertThat(
            estimator
                .estimateGroups(snapshot, List.of(copies("web", 2, "cpu", "4")), template)
                .nodes())
        .map(Node::name)
        .containsExactly("std-new-1-1", "std-new-2");
  }

  @Test
  void onlyLabelsThatSomeSelectorReadsSplitAGroup() {
    List<Pod> pods =
        IntStream.range(0, 6)
            .mapToObj(
                i ->
                    Pod.builder("db-" + i)
                        .label("ordinal", "" + i)
                        .label("role", i == 0 ? "leader" : "follower")
                        .controller(new Owner("Job", "job-" + i))
                        .build())
            .toList();
    assertThat(estimator.group(snapshot, pods, template)).hasSize(1);

    snapshot.addNode(
        Node.builder("n").build(),
        List.of(
            Pod.builder("shy")
                .editSpec(
                    spec ->
                        spec.awayFrom(
                            PodAffinityTerm.of(
                                LabelSelector.of("role", "leader"), Labels.HOSTNAME)))
                .build()));
    assertThat(estimator.group(snapshot, pods, template))
        .map(group -> group.pods().size())
        .containsExactly(1, 5);
  }

  @Test
  void aPluginTellsApartPodsThatDifferOnlyInAnnotationsControllerOrName() {
    FilterPlugin refusesOddNames =
        TestCheckers.plugin(
            "EvenOnly",
            (pod, node) -> pod.name().matches(".*[135]") ? Verdict.refuse("odd") : Verdict.FITS);
    BinpackingEstimator withPlugin =
        new BinpackingEstimator(PredicateChecker.builder().plugin(refusesOddNames).build());
    List<Pod> alike = copies("web", 6, "cpu", "1").pods();
    List<Pod> unlike =
        List.of(
            alike.get(0),
            alike.get(1),
            alike.get(2).toBuilder().annotation("tier", "gold").build(),
            alike.get(3).toBuilder().controller(new Owner("Job", "once")).build());

    assertThat(estimator.group(snapshot, unlike, template)).hasSize(1);
    assertThat(withPlugin.group(snapshot, unlike, template)).hasSize(3);
    assertThat(withPlugin.estimate(snapshot, alike, template).unplaced())
        .map(each -> each.pod().name())
        .containsExactly("web-1", "web-3", "web-5");
  }
}
