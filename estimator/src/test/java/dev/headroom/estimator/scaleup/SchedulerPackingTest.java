package dev.headroom.estimator.scaleup;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.core.Cluster;
import dev.headroom.core.Node;
import dev.headroom.core.NodeGroup;
import dev.headroom.core.Pod;
import dev.headroom.core.PodStatus;
import dev.headroom.core.Workload;
import dev.headroom.estimator.Limits;
import dev.headroom.estimator.Placement;
import dev.headroom.estimator.Questions;
import dev.headroom.estimator.RandomScheduling;
import dev.headroom.fixtures.RandomCluster;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.predicates.ScoringStrategy;
import dev.headroom.snapshot.BasicClusterSnapshot;
import dev.headroom.snapshot.ClusterSnapshot;
import dev.headroom.snapshot.DeltaClusterSnapshot;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class SchedulerPackingTest {
  private static final Cluster EMPTY = Cluster.of(List.of(), List.of());
  private static final Node FOUR_CPUS = Node.builder("t").allocatable("cpu", "4").build();

  /** Four pods of 1 CPU, then one of 4. Packed, they fill two nodes. */
  private static final List<Pod> SMALL_FIRST =
      Stream.concat(Workload.of(pod("small", "1"), 4).pods().stream(), Stream.of(pod("big", "4")))
          .toList();

  private static Pod pod(String name, String cpu) {
    return Pod.builder(name).requests("cpu", cpu).build();
  }

  private static NodeGroup group(String name, int maxSize) {
    return NodeGroup.builder(name, FOUR_CPUS).maxSize(maxSize).build();
  }

  private static ScaleUpPlanner.Builder planner(PredicateChecker checker) {
    return ScaleUpPlanner.builder(checker).packing(PackingMode.scheduler());
  }

  private static ScaleUpPlan plan(PredicateChecker checker, List<Pod> pods, NodeGroup... groups) {
    return planner(checker).build().plan(DeltaClusterSnapshot.of(EMPTY), request(pods, groups));
  }

  private static ScaleUpRequest request(List<Pod> pods, NodeGroup... groups) {
    return ScaleUpRequest.builder().pods(pods).groups(List.of(groups)).build();
  }

  @Test
  void spreadingLeavesNoRoomForALateBigPodUnlessNodesAreAdded() {
    ScaleUpPlan plan = plan(PredicateChecker.standard(), SMALL_FIRST, group("g", 100));
    assertThat(plan.newNodes()).hasSize(5);
    assertThat(plan.lowerBound()).isEqualTo(2);
    assertThat(plan.unschedulable()).isEmpty();
  }

  @Test
  void mostAllocatedPacks() {
    PredicateChecker packing =
        PredicateChecker.builder()
            .scoringStrategy(ScoringStrategy.of(ScoringStrategy.Type.MOST_ALLOCATED))
            .build();
    assertThat(plan(packing, SMALL_FIRST, group("g", 100)).newNodes()).hasSize(2);
  }

  @Test
  void takesPodsByPriorityThenAgeThenArrival() {
    PodStatus old =
        new PodStatus(PodStatus.Phase.PENDING, false, "", Instant.EPOCH, null, null, null);
    List<Pod> pods =
        List.of(
            pod("third", "1"),
            pod("fourth", "2"),
            pod("fifth", "1"),
            pod("second", "1").toBuilder().status(old).build(),
            pod("first", "1").toBuilder().editSpec(spec -> spec.priority(1)).build());
    assertThat(plan(PredicateChecker.standard(), pods, group("g", 100)).placements())
        .extracting(placement -> placement.pod().name())
        .containsExactly("first", "second", "third", "fourth", "fifth");
  }

  @Test
  void saysWhichLimitLeavesAPodOut() {
    ScaleUpPlan plan = plan(PredicateChecker.standard(), SMALL_FIRST, group("g", 3));
    assertThat(plan.unschedulable()).extracting(each -> each.pod().name()).containsExactly("big");
    assertThat(plan.stoppedBy())
        .extracting(ReachedLimit::kind)
        .containsExactly(ReachedLimit.Kind.GROUP_SIZE);
  }

  @Test
  void saysWhenTheClustersLimitLeavesAPodOut() {
    ScaleUpPlan plan =
        planner(PredicateChecker.standard())
            .limits(Limits.DEFAULT.withMaxNodes(4))
            .build()
            .plan(
                DeltaClusterSnapshot.of(EMPTY), request(SMALL_FIRST, group("g", 3), group("h", 9)));
    assertThat(plan.newNodes()).hasSize(4);
    assertThat(plan.stoppedBy()).hasSize(2);
  }

  @Test
  void growsAnotherGroupWhenTheFirstIsFull() {
    ScaleUpPlan plan = plan(PredicateChecker.standard(), SMALL_FIRST, group("g", 3), group("h", 9));
    assertThat(plan.newNodes()).hasSize(5);
    assertThat(plan.unschedulable()).isEmpty();
  }

  @Test
  void whenTimeRunsOutThePlanSaysSoAndStillHolds() {
    Set<Integer> counts = new HashSet<>();
    for (int ticks = 0; ticks < 80; ticks++) {
      AtomicLong now = new AtomicLong();
      Limits limits =
          Limits.DEFAULT.withMaxTime(
              Duration.ofSeconds(ticks), () -> Instant.ofEpochSecond(now.getAndIncrement()));
      ScaleUpPlan plan =
          planner(PredicateChecker.standard())
              .limits(limits)
              .build()
              .plan(DeltaClusterSnapshot.of(EMPTY), request(SMALL_FIRST, group("g", 100)));
      assertThat(plan.placements().size() + plan.unschedulable().size()).isEqualTo(5);
      if (plan.newNodes().size() != 5 || !plan.unschedulable().isEmpty()) {
        assertThat(plan.stoppedBy()).isNotEmpty();
      }
      counts.add(plan.newNodes().size());
    }
    assertThat(counts).contains(2, 5);
  }

  @Property(seed = "1", tries = 400)
  void equalsPlainScoringAndFailsWithOneNodeFewer(@ForAll long seed) {
    RandomCluster random = new RandomCluster(seed);
    RandomScheduling scheduling = new RandomScheduling(random);
    Cluster cluster = scheduling.cluster();
    PredicateChecker checker = scheduling.checker(0.4);
    List<Pod> pods = new ArrayList<>(random.pendingPods());
    pods.replaceAll(scheduling::varied);
    Collections.shuffle(pods, new Random(seed));
    NodeGroup[] groups = new NodeGroup[random.between(1, 3)];
    Arrays.setAll(
        groups,
        i -> NodeGroup.builder("g" + i, random.node()).maxSize(random.between(2, 40)).build());
    requireScoredAndLeast(checker, cluster, pods, groups);
  }

  /** Their selectors still tie pods of different pools together, as they share few labels. */
  @Property(seed = "1", tries = 150)
  void soDoPoolsThatShareNoNodes(@ForAll long seed) {
    RandomCluster random = new RandomCluster(seed);
    RandomScheduling scheduling = new RandomScheduling(random);
    List<Pod> pods = new ArrayList<>();
    List<NodeGroup> groups = new ArrayList<>();
    for (String pool : List.of("x", "y", "z")) {
      for (int i = 0; i < 2; i++) {
        Pod pod = random.pod().toBuilder().editSpec(spec -> spec.onNodesWith("pool", pool)).build();
        pods.addAll(Workload.of(pod, random.between(1, 9)).pods());
        groups.add(
            NodeGroup.builder(pool + i, random.node().toBuilder().label("pool", pool).build())
                .maxSize(random.between(2, 20))
                .build());
      }
    }
    requireScoredAndLeast(
        scheduling.checker(0), scheduling.cluster(), pods, groups.toArray(new NodeGroup[0]));
  }

  @Example
  void nodesThatASecondGrowthAddsInVainAreTakenBack() {
    equalsPlainScoringAndFailsWithOneNodeFewer(-2_833_105_307L);
    soDoPoolsThatShareNoNodes(94_552);
  }

  @Example
  void aGroupLeavesItsLimitOnceThePodsThatAreLeftHaveNoUseForIt() {
    soDoPoolsThatShareNoNodes(15);
  }

  private static void requireScoredAndLeast(
      PredicateChecker checker, Cluster cluster, List<Pod> pods, NodeGroup[] groups) {
    ClusterSnapshot snapshot = DeltaClusterSnapshot.of(cluster);
    List<Object> before = Questions.stateOf(snapshot, pods.get(0));

    ScaleUpPlan plan = planner(checker).build().plan(snapshot, request(pods, groups));

    assertThat(Questions.stateOf(snapshot, pods.get(0))).isEqualTo(before);
    List<NewNode> nodes = plan.newNodes();
    assertThat(plan.placements()).isEqualTo(schedule(checker, cluster, nodes, pods));
    assertThat(plan.placements().size() + plan.unschedulable().size()).isEqualTo(pods.size());
    assertThat(plan.groups()).allMatch(each -> each.newNodes() <= each.group().maxSize());
    for (int i = 0; i < nodes.size(); i++) {
      NodeGroup group = nodes.get(i).group();
      boolean last = i + 1 == nodes.size() || !group.equals(nodes.get(i + 1).group());
      boolean capped = plan.stoppedBy().stream().anyMatch(it -> it.subject().equals(group.name()));
      if (last && !capped) {
        List<NewNode> fewer = new ArrayList<>(nodes);
        fewer.remove(i);
        List<Placement> worse = schedule(checker, cluster, fewer, pods);
        assertThat(IntStream.rangeClosed(0, 2))
            .anyMatch(least -> placed(worse, least) < placed(plan.placements(), least));
      }
    }
  }

  private static long placed(List<Placement> placements, int leastPriority) {
    return placements.stream().filter(it -> it.pod().spec().priority() >= leastPriority).count();
  }

  /** Runs every plugin on every node for every pod. */
  private static List<Placement> schedule(
      PredicateChecker checker, Cluster cluster, List<NewNode> nodes, List<Pod> pods) {
    ClusterSnapshot snapshot = BasicClusterSnapshot.of(cluster);
    nodes.forEach(node -> snapshot.addNode(node.node()));
    List<Pod> queue = new ArrayList<>(pods);
    queue.sort(Comparator.comparingInt(pod -> -pod.spec().priority()));
    return RandomScheduling.placeByScore(checker, snapshot, queue);
  }

  @Test
  void theNodesThatScoringCostsComeFromTheGroupThatFirstFitChose() {
    NodeGroup dear = NodeGroup.builder("dear", FOUR_CPUS).pricePerHour(9.0).build();
    NodeGroup cheap = NodeGroup.builder("cheap", FOUR_CPUS).pricePerHour(1.0).build();

    ScaleUpPlan plan =
        planner(PredicateChecker.standard())
            .expanders(List.of(Expander.named("price")))
            .build()
            .plan(DeltaClusterSnapshot.of(EMPTY), request(SMALL_FIRST, dear, cheap));

    assertThat(Scenarios.growth(plan)).isEqualTo(Map.of("cheap", 5));
  }

  @Test
  void pastAFullGroupItGrowsTheOneOfHighestPriorityThatHelps() {
    Node tiny = Node.builder("t").allocatable("cpu", "500m").build();

    ScaleUpPlan plan =
        planner(PredicateChecker.standard())
            .expanders(List.of(Expander.named("priority")))
            .build()
            .plan(
                DeltaClusterSnapshot.of(EMPTY),
                request(
                    SMALL_FIRST,
                    NodeGroup.builder("last", FOUR_CPUS).priority(1).build(),
                    NodeGroup.builder("useless", tiny).priority(5).build(),
                    NodeGroup.builder("next", FOUR_CPUS).priority(2).build(),
                    NodeGroup.builder("first", FOUR_CPUS).priority(9).maxSize(2).build()));

    assertThat(Scenarios.growth(plan)).isEqualTo(Map.of("first", 2, "next", 3));
  }
}
