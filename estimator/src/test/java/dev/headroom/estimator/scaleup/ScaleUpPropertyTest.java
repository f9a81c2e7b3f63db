package dev.headroom.estimator.scaleup;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.core.Cluster;
import dev.headroom.core.DaemonSet;
import dev.headroom.core.LabelSelector;
import dev.headroom.core.Node;
import dev.headroom.core.NodeGroup;
import dev.headroom.core.Pod;
import dev.headroom.core.Resources;
import dev.headroom.estimator.Placement;
import dev.headroom.estimator.Questions;
import dev.headroom.estimator.RandomScheduling;
import dev.headroom.estimator.TestCheckers;
import dev.headroom.estimator.Unplaced;
import dev.headroom.fixtures.RandomCluster;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.snapshot.BasicClusterSnapshot;
import dev.headroom.snapshot.ClusterSnapshot;
import dev.headroom.snapshot.ClusterView;
import dev.headroom.snapshot.DeltaClusterSnapshot;
import dev.headroom.snapshot.Fork;
import dev.headroom.snapshot.NodeInfo;
import dev.headroom.testkit.PlanReplay;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.lifecycle.AfterContainer;

class ScaleUpPropertyTest {
  private static final ExecutorService THREADS = Executors.newFixedThreadPool(3);

  @AfterContainer
  static void stopThreads() {
    THREADS.shutdownNow();
  }

  @Property(seed = "1", tries = 1200)
  void plansReplayKeepTheirLimitsAndLeaveNothingThatFits(@ForAll long seed) {
    RandomCluster random = new RandomCluster(seed);
    Cluster cluster =
        withDaemonSets(
            new RandomScheduling(random).measured(random.cluster(random.between(0, 5))), random);
    PredicateChecker checker = TestCheckers.pick(random);
    ScaleUpRequest request = request(random, cluster, 0);
    ClusterSnapshot delta = DeltaClusterSnapshot.of(cluster);
    ClusterSnapshot basic = BasicClusterSnapshot.of(cluster);
    String expander =
        random.pick(List.of("least-waste", "most-pods", "least-nodes", "price", "priority"));
    ScaleUpPlanner.Builder planner =
        ScaleUpPlanner.builder(checker).expanders(List.of(Expander.named(expander)));

    ScaleUpPlan plan = planner.build().plan(delta, request);
    ScaleUpPlan parallel = planner.executor(THREADS).build().plan(basic, request);
    ScaleUpPlan careless =
        planner.packing(PackingMode.tight(carelessSolver(random))).build().plan(delta, request);

    assertThat(parallel).isEqualTo(plan);
    assertSound(plan, request, checker, basic);
    assertSound(careless, request, checker, basic);
    assertThat(careless.placements().size()).isGreaterThanOrEqualTo(plan.placements().size());
    Pod probe = request.pods().get(0);
    assertThat(Questions.stateOf(delta, probe))
        .isEqualTo(Questions.stateOf(BasicClusterSnapshot.of(cluster), probe));
  }

  @Property(seed = "2", tries = 300)
  void theCheapestPlanIsSoundAndLiesBetweenItsBoundAndFirstFit(@ForAll long seed) {
    RandomCluster random = new RandomCluster(seed);
    Cluster cluster = withDaemonSets(random.cluster(random.between(0, 5)), random);
    PredicateChecker checker = TestCheckers.pick(random);
    boolean many = random.chance(0.2);
    ScaleUpRequest request = request(random, cluster, many ? 36 : random.between(1, 4));
    ClusterSnapshot delta = DeltaClusterSnapshot.of(cluster);
    ScaleUpPlanner.Builder planner = ScaleUpPlanner.builder(checker);

    ScaleUpPlan firstFit = planner.build().plan(delta, request);
    ScaleUpPlan cheapest = planner.packing(PackingMode.cheapest()).build().plan(delta, request);

    assertSound(cheapest, request, checker, BasicClusterSnapshot.of(cluster));
    if (firstFit.isComplete() && cheapest.isComplete() && firstFit.costPerHour().isPresent()) {
      // Each bound holds for the other plan too, which was made from all the groups.
      double cost = firstFit.costPerHour().getAsDouble();
      assertThat(cheapest.costLowerBound().orElseThrow()).isLessThanOrEqualTo(cost);
      assertThat(firstFit.costLowerBound().orElseThrow())
          .isLessThanOrEqualTo(cheapest.costPerHour().orElseThrow());
      assertThat(many || cheapest.costPerHour().getAsDouble() <= cost).as("no dearer").isTrue();
    }
    if (!many) {
      assertThat(cheapest.placements().size()).isGreaterThanOrEqualTo(firstFit.placements().size());
    }
    for (Unplaced left : cheapest.unschedulable()) {
      assertThat(
              many
                  && cheapest.stoppedBy().isEmpty()
                  && firstFit.isComplete()
                  && isLoner(left.pod(), request))
          .as("the shortlist lost the only group for %s", left)
          .isFalse();
    }
  }

  /** Returns whether nothing but its node decides whether a pod has a place. */
  private static boolean isLoner(Pod pod, ScaleUpRequest request) {
    return pod.spec().podAffinity().isEmpty()
        && pod.spec().spreadConstraints().isEmpty()
        && pod.spec().volumes().isEmpty()
        && request.pods().stream().allMatch(each -> each.spec().podAntiAffinity().isEmpty());
  }

  @Example
  void podsThatOnlyAnEmptyNodeHeldBackArePlacedOnceItIsDropped() {
    plansReplayKeepTheirLimitsAndLeaveNothingThatFits(815_073);
  }

  @Example
  void leftoversTakeTheCheapestPlansFreeRoomWhereMoreNodesDoNotReplay() {
    theCheapestPlanIsSoundAndLiesBetweenItsBoundAndFirstFit(-210_857);
  }

  @Example
  void aBoundDoesNotRestOnAFilterThatIsOff() {
    theCheapestPlanIsSoundAndLiesBetweenItsBoundAndFirstFit(8042);
  }

  private static void assertSound(
      ScaleUpPlan plan, ScaleUpRequest request, PredicateChecker checker, ClusterSnapshot basic) {
    assertThat(
            Stream.concat(
                plan.placements().stream().map(Placement::pod),
                plan.unschedulable().stream().map(Unplaced::pod)))
        .containsExactlyInAnyOrderElementsOf(request.pods());
    assertThat(plan.lowerBound()).isLessThanOrEqualTo(plan.newNodes().size());
    assertThat(plan.costLowerBound().orElse(0)).isLessThanOrEqualTo(plan.costPerHour().orElse(0));
    try (Fork unused = basic.openFork()) {
      PlanReplay.on(basic, checker).assertReplays(plan);
      for (NewNode added : plan.newNodes()) {
        NodeInfo node = basic.node(added.node().name()).orElseThrow();
        assertThat(added.requested()).isEqualTo(node.requested().with("pods", node.podCount()));
      }
      plan.unschedulable()
          .forEach(left -> assertThat(checker.findNode(basic, left.pod())).isEmpty());
      assertKeepsLimits(plan, request, basic);
    }
  }

  private static void assertKeepsLimits(
      ScaleUpPlan plan, ScaleUpRequest request, ClusterView after) {
    for (GroupGrowth growth : plan.groups()) {
      assertThat(plan.newNodes().stream().filter(node -> node.group().equals(growth.group())))
          .hasSize(growth.newNodes());
      if (growth.newNodes() > 0) {
        assertThat(growth.presentNodes() + growth.newNodes())
            .isLessThanOrEqualTo(growth.group().maxSize());
      }
    }
    if (!plan.newNodes().isEmpty()) {
      ClusterLimits limits = request.clusterLimits();
      assertThat(after.nodeCount()).isLessThanOrEqualTo(limits.maxNodes());
      assertThat(
              after.nodes().stream().mapToLong(node -> node.node().allocatable().get("cpu")).sum())
          .isLessThanOrEqualTo(limits.maxResources().get("cpu"));
    }
  }

  private static Cluster withDaemonSets(Cluster cluster, RandomCluster random) {
    List<DaemonSet> sets = random.daemons().stream().map(DaemonSet::new).toList();
    return new Cluster(
        cluster.nodes(),
        cluster.pods(),
        cluster.objects().toBuilder().addAll(sets).build(),
        List.of());
  }

  /** With no number of groups, it draws a small one. */
  private static ScaleUpRequest request(RandomCluster random, Cluster cluster, int count) {
    boolean priced = random.chance(0.5);
    List<NodeGroup> groups = new ArrayList<>();
    Node template = random.node();
    for (int i = count > 0 ? count : random.between(1, 4); i > 0; i--) {
      // Groups that differ in their zone alone take turns.
      template =
          random.chance(0.5)
              ? random.node()
              : random.node().toBuilder().allocatable(template.allocatable()).build();
      groups.add(
          NodeGroup.builder("group-" + i, template)
              .maxSize(random.chance(0.4) ? random.between(0, 4) : Integer.MAX_VALUE)
              // A member that lacks the GPUs of its group would count as starting.
              .members(
                  LabelSelector.of(
                      "rack", template.allocatable().has("example.com/gpu") ? "none" : "r" + i))
              .pricePerHour(priced ? random.pick(List.of(0.0, 0.3, 0.3, 1.0)) : null)
              .priority(random.between(0, 1))
              .build());
    }
    int nodes = cluster.nodes().size();
    return ScaleUpRequest.builder()
        .pods(random.pendingPods())
        .groups(groups)
        .clusterLimits(
            new ClusterLimits(
                random.chance(0.2) ? nodes + random.between(0, 4) : 1000,
                Resources.NONE.with(
                    "cpu",
                    1000L * (random.chance(0.2) ? 4 * nodes + random.between(0, 20) : 9999))))
        .build();
  }

  /** Ignores sizes, counts and budgets, which the planner must survive. */
  private static PackingSolver carelessSolver(RandomCluster random) {
    return (problem, outOfTime) -> {
      List<PackingSolution.Bins> bins = new ArrayList<>();
      for (int i = random.between(0, 3); i > 0; i--) {
        Map<Integer, Integer> contents = new HashMap<>();
        IntStream.range(0, problem.items().size())
            .forEach(item -> contents.put(item, random.between(0, 3)));
        bins.add(
            new PackingSolution.Bins(
                random.between(0, problem.binTypes().size() - 1), random.between(1, 3), contents));
      }
      return new PackingSolution(bins, 0);
    };
  }
}
