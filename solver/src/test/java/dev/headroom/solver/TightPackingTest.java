package dev.headroom.solver;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.core.Cluster;
import dev.headroom.core.HostPort;
import dev.headroom.core.LabelSelector;
import dev.headroom.core.Labels;
import dev.headroom.core.Node;
import dev.headroom.core.NodeGroup;
import dev.headroom.core.Pod;
import dev.headroom.core.SpreadConstraint;
import dev.headroom.core.Workload;
import dev.headroom.estimator.Placement;
import dev.headroom.estimator.scaleup.GroupGrowth;
import dev.headroom.estimator.scaleup.PackingMode;
import dev.headroom.estimator.scaleup.ScaleUpPlan;
import dev.headroom.estimator.scaleup.ScaleUpPlanner;
import dev.headroom.estimator.scaleup.ScaleUpRequest;
import dev.headroom.fixtures.RandomCluster;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.snapshot.DeltaClusterSnapshot;
import dev.headroom.testkit.PlanReplay;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class TightPackingTest {
  private static final PredicateChecker CHECKER = PredicateChecker.standard();
  private static final ScaleUpPlanner FIRST_FIT = ScaleUpPlanner.builder(CHECKER).build();
  private static final ScaleUpPlanner TIGHT =
      ScaleUpPlanner.builder(CHECKER).packing(PackingMode.tight(new ColumnGeneration())).build();
  private static final Cluster EMPTY = Cluster.of(List.of(), List.of());

  @Property(seed = "1", tries = 300)
  void boundThenOptimumThenTightThenFirstFit(@ForAll long seed) {
    RandomCluster random = new RandomCluster(seed);
    Cluster cluster = random.cluster(random.between(0, 2));
    boolean priced = random.chance(0.4);
    List<NodeGroup> groups = groups(random, random.between(1, 2), priced);
    ScaleUpRequest request = request(random, 3, 2, groups);
    ToDoubleFunction<ScaleUpPlan> cost =
        plan -> priced ? plan.costPerHour().orElseThrow() : plan.newNodes().size();

    ScaleUpPlan firstFit = plan(FIRST_FIT, cluster, request);
    ScaleUpPlan tight = plan(TIGHT, cluster, request);

    assertThat(tight.placements().size()).isGreaterThanOrEqualTo(firstFit.placements().size());
    if (tight.placements().size() == firstFit.placements().size()) {
      assertThat(cost.applyAsDouble(tight)).isLessThanOrEqualTo(cost.applyAsDouble(firstFit));
    }
    for (ScaleUpPlan plan : List.of(firstFit, tight)) {
      BestPlan best =
          new BestPlan(cluster, groups, plan.placements().stream().map(Placement::pod).toList());
      int nodes = plan.newNodes().size();
      assertThat(best.optimum(group -> 1, nodes))
          .isBetween((double) plan.lowerBound(), (double) nodes);
      if (priced) {
        double paid = cost.applyAsDouble(plan);
        assertThat(best.optimum(NodeGroup::pricePerHour, paid))
            .isBetween(plan.costLowerBound().orElseThrow() - 1e-9, paid + 1e-9);
      }
    }
  }

  @Property(seed = "1", tries = 120)
  void largerPlansReplayAndKeepTheirMaximums(@ForAll long seed) {
    RandomCluster random = new RandomCluster(seed);
    Cluster cluster = random.cluster(random.between(0, 5));
    ScaleUpRequest request =
        request(random, 6, 15, groups(random, random.between(1, 4), random.chance(0.4)));

    ScaleUpPlan tight = plan(TIGHT, cluster, request);

    assertThat(tight.groups()).allMatch(each -> each.newNodes() <= each.group().maxSize());
    assertThat(tight.lowerBound()).isLessThanOrEqualTo(tight.newNodes().size());
    assertThat(tight.costLowerBound().orElse(0)).isLessThanOrEqualTo(tight.costPerHour().orElse(0));
  }

  @Test
  void beatsFirstFitDecreasingAndProvesIt() {
    ScaleUpRequest request = awkward(pod -> pod).groups(List.of(group("g", "100").build())).build();
    ScaleUpPlan tight = plan(TIGHT, EMPTY, request);

    assertThat(plan(FIRST_FIT, EMPTY, request).newNodes()).hasSize(33);
    assertThat(tight.newNodes()).hasSize(27);
    assertThat(tight.lowerBound()).isEqualTo(27);
  }

  @Test
  void keepsZoneSpread() {
    UnaryOperator<Pod> spread =
        pod ->
            pod.toBuilder()
                .editSpec(
                    s ->
                        s.spread(
                            SpreadConstraint.of(1, Labels.ZONE, LabelSelector.of(pod.labels()))))
                .build();
    ScaleUpRequest request =
        awkward(spread)
            .groups(Stream.of("a", "b", "c").map(zone -> group(zone, "100").build()).toList())
            .build();

    assertThat(plan(TIGHT, EMPTY, request).groups())
        .map(GroupGrowth::newNodes)
        .containsExactly(9, 9, 9);
  }

  @Test
  void knowsOfHostPortsThatClash() {
    UnaryOperator<Pod> ports =
        pod ->
            Set.of("p51", "p27").contains(pod.name())
                ? pod.toBuilder().editSpec(s -> s.hostPort(HostPort.tcp(80))).build()
                : pod;
    List<Workload> workloads = awkward(ports).build().workloads();

    assertThat(
            plan(
                    TIGHT,
                    EMPTY,
                    ScaleUpRequest.builder()
                        .workloads(workloads)
                        .groups(List.of(group("g", "100").build()))
                        .build())
                .newNodes())
        .hasSize(36);
  }

  @Test
  void fillsPresentNodesBetterToo() {
    List<Node> nodes =
        IntStream.range(0, 26)
            .mapToObj(i -> Node.builder("n" + i).allocatable("cpu", "100").build())
            .toList();
    ScaleUpRequest request = awkward(pod -> pod).groups(List.of(group("g", "100").build())).build();

    assertThat(plan(TIGHT, Cluster.of(nodes, List.of()), request).newNodes()).hasSize(1);
  }

  @Test
  void placesMorePodsUnderAMaximum() {
    ScaleUpRequest request =
        awkward(pod -> pod).groups(List.of(group("g", "100").maxSize(27).build())).build();

    assertThat(plan(FIRST_FIT, EMPTY, request).isComplete()).isFalse();
    assertThat(plan(TIGHT, EMPTY, request).isComplete()).isTrue();
  }

  @Test
  void mixesGroupsForTheLowestCost() {
    ScaleUpRequest request =
        ScaleUpRequest.builder()
            .workloads(List.of(Workload.of(Pod.builder("web").requests("cpu", "1").build(), 17)))
            .groups(
                List.of(
                    group("large", "16").pricePerHour(1.0).build(),
                    group("small", "2").pricePerHour(0.2).build()))
            .build();
    ScaleUpPlan tight = plan(TIGHT, EMPTY, request);

    assertThat(tight.groups()).map(GroupGrowth::newNodes).containsExactly(1, 1);
    assertThat(tight.costPerHour()).hasValue(1.2);
  }

  /** Plans, and checks that the plan replays. */
  private static ScaleUpPlan plan(ScaleUpPlanner planner, Cluster cluster, ScaleUpRequest request) {
    ScaleUpPlan plan = planner.plan(DeltaClusterSnapshot.of(cluster), request);
    PlanReplay.on(cluster, CHECKER).assertReplays(plan);
    assertThat(plan.placements().size() + plan.unschedulable().size())
        .isEqualTo(request.workloads().stream().mapToInt(Workload::replicas).sum());
    return plan;
  }

  /** The sizes on which first-fit decreasing needs 11 nodes for every 9. */
  private static ScaleUpRequest.Builder awkward(UnaryOperator<Pod> rules) {
    List<Workload> workloads = new ArrayList<>();
    for (String cpu : List.of("51", "27", "26", "23")) {
      Pod pod = Pod.builder("p" + cpu).label("app", cpu).requests("cpu", cpu).build();
      workloads.add(Workload.of(rules.apply(pod), cpu.equals("23") ? 36 : 18));
    }
    return ScaleUpRequest.builder().workloads(workloads);
  }

  private static NodeGroup.Builder group(String name, String cpu) {
    return NodeGroup.builder(
        name, Node.builder(name).label(Labels.ZONE, name).allocatable("cpu", cpu).build());
  }

  private static List<NodeGroup> groups(RandomCluster random, int count, boolean priced) {
    return IntStream.range(0, count)
        .mapToObj(
            i ->
                NodeGroup.builder("group-" + i, random.node())
                    .maxSize(random.chance(0.3) ? random.between(1, 3) : Integer.MAX_VALUE)
                    .pricePerHour(priced ? random.pick(List.of(0.4, 0.7, 1.0)) : null)
                    .build())
        .toList();
  }

  /** The pods are large, so that how they are combined matters. */
  private static ScaleUpRequest request(
      RandomCluster random, int workloads, int mostReplicas, List<NodeGroup> groups) {
    Supplier<Pod> large =
        () -> random.pod().toBuilder().requests("cpu", random.between(0, 1800) + "m").build();
    return ScaleUpRequest.builder()
        .workloads(
            Stream.generate(() -> Workload.of(large.get(), random.between(1, mostReplicas)))
                .limit(workloads)
                .toList())
        .groups(groups)
        .build();
  }
}
