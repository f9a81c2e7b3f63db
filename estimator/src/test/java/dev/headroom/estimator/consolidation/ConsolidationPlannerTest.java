package dev.headroom.estimator.consolidation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.core.Cluster;
import dev.headroom.core.ClusterObject;
import dev.headroom.core.DisruptionBudget;
import dev.headroom.core.GangMember;
import dev.headroom.core.LabelSelector;
import dev.headroom.core.Labels;
import dev.headroom.core.Node;
import dev.headroom.core.NodeGroup;
import dev.headroom.core.NodePool;
import dev.headroom.core.NodePool.Budget;
import dev.headroom.core.NodePool.ConsolidationPolicy;
import dev.headroom.core.Owner;
import dev.headroom.core.Pod;
import dev.headroom.core.Resources;
import dev.headroom.core.SpreadConstraint;
import dev.headroom.estimator.Placement;
import dev.headroom.estimator.consolidation.ConsolidationPlan.Holdback;
import dev.headroom.estimator.consolidation.ConsolidationPlan.Step;
import dev.headroom.estimator.scaledown.ScaleDownPlan.Cause;
import dev.headroom.estimator.scaledown.ScaleDownRequest;
import dev.headroom.estimator.scaleup.ClusterLimits;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.snapshot.DeltaClusterSnapshot;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConsolidationPlannerTest {
  private static final Instant MONDAY_NOON = Instant.parse("2026-01-05T12:00:00Z");

  private final Map<String, NodeGroup> groups = new LinkedHashMap<>();
  private final List<Node> nodes = new ArrayList<>();
  private final List<Pod> pods = new ArrayList<>();
  private final List<ClusterObject> objects = new ArrayList<>();
  private final ScaleDownRequest.Builder rules = ScaleDownRequest.builder().now(MONDAY_NOON);

  private static Pod.Builder pod(String name, int cpu) {
    return Pod.builder(name)
        .label("app", "web")
        .controller(new Owner("ReplicaSet", "web"))
        .requests("cpu", "" + cpu);
  }

  /** A name such as {@code large.b} puts the group in a zone. */
  private void group(String name, int cpu, @Nullable Double price) {
    Node template =
        Node.builder(name)
            .label("group", name)
            .label(NodePool.LABEL, "pool")
            .label(Labels.ZONE, name.substring(name.indexOf('.') + 1))
            .allocatable("cpu", "" + cpu)
            .build();
    groups.put(
        name,
        NodeGroup.builder(name, template)
            .members(LabelSelector.of("group", name))
            .pricePerHour(price)
            .build());
  }

  private void edit(String group, UnaryOperator<NodeGroup.Builder> change) {
    groups.put(group, change.apply(groups.get(group).toBuilder()).build());
  }

  private void pool(ConsolidationPolicy policy, @Nullable Duration after, Budget... budgets) {
    NodePool pool =
        new NodePool(
            "pool", Resources.NONE, new NodePool.Disruption(policy, after, List.of(budgets)));
    groups.replaceAll((name, group) -> group.toBuilder().pool(pool).build());
  }

  private void node(String name, String group, Pod.Builder... running) {
    nodes.add(
        groups.get(group).template().named(name).toBuilder()
            .createdAt(MONDAY_NOON.minusSeconds(3600))
            .build());
    Arrays.stream(running).forEach(pod -> pods.add(pod.nodeName(name).build()));
  }

  private ConsolidationPlan plan(UnaryOperator<ConsolidationRequest> change) {
    return new ConsolidationPlanner(PredicateChecker.standard())
        .plan(
            DeltaClusterSnapshot.of(Cluster.of(nodes, pods, objects.toArray(ClusterObject[]::new))),
            change.apply(
                ConsolidationRequest.of(rules.groups(List.copyOf(groups.values())).build())));
  }

  private ConsolidationPlan plan() {
    return plan(request -> request);
  }

  private static List<String> changes(ConsolidationPlan plan) {
    return plan.steps().stream()
        .map(
            step ->
                step.remove().stream().sorted().toList()
                    + " by "
                    + step.add().stream().map(added -> added.node().name()).sorted().toList())
        .toList();
  }

  private static Holdback holdback(ConsolidationPlan plan, String node) {
    return plan.holdbacks().stream()
        .filter(each -> each.nodes().contains(node))
        .findFirst()
        .orElseThrow();
  }

  private void oversizedNode(Pod.Builder pod) {
    group("large", 16, 4.0);
    group("small", 4, 1.0);
    node("old", "large", pod);
  }

  private void twoNodesToMerge() {
    group("medium", 6, 2.0);
    group("large", 10, 3.0);
    node("a", "medium", pod("a1", 5));
    node("b", "medium", pod("b1", 5));
  }

  @Test
  void replacesANodeByASmallerOne() {
    oversizedNode(pod("web", 4));

    ConsolidationPlan plan = plan();

    assertThat(changes(plan)).containsExactly("[old] by [small-new-1]");
    Step step = plan.steps().get(0);
    assertThat(step.moves()).containsExactly(new Placement(pods.get(0), "small-new-1"));
    assertThat(step.add().get(0).utilization("cpu")).isEqualTo(1);
    assertThat(plan.costPerHourBefore()).hasValue(4);
    assertThat(plan.costPerHour()).hasValue(1);
    assertThat(plan.costLowerBound()).hasValue(1);
  }

  @Test
  void mergesNodesThatCannotGoAlone() {
    twoNodesToMerge();

    assertThat(changes(plan())).containsExactly("[a, b] by [large-new-1]");
  }

  @Test
  void aNodeThatIsAGoodBuyIsNotReplacedAlongWithAPoorOne() {
    oversizedNode(pod("web", 4));
    node("good", "small", pod("g1", 2), pod("g2", 1));
    node("poor", "large", pod("p1", 4), pod("p2", 4), pod("p3", 4), pod("p4", 2));
    edit("large", group -> group.pricePerHour(8.0));

    assertThat(plan().steps()).flatMap(Step::remove).containsExactlyInAnyOrder("old", "poor");
  }

  @Test
  void aPodThatAMergedStepWouldMoveTwiceGoesStraightToItsLastNode() {
    group("dear", 16, 40.0);
    group("cheap", 4, 1.0);
    group("tiny", 1, 0.9);
    node("a", "dear", pod("a1", 2).editSpec(spec -> spec.onNodesWith(NodePool.LABEL, "pool")));
    node("b", "dear", pod("b1", 1), pod("b2", 1));

    ConsolidationPlan plan = plan();

    assertThat(plan.costPerHour()).hasValue(1);
    assertThat(plan.steps())
        .map(step -> step.savingsPerHour() / step.moves().size())
        .isSortedAccordingTo(Comparator.reverseOrder());
  }

  @ParameterizedTest
  @CsvSource({"0, 1", "1, 2", "2, 2", "3, 3"})
  void theBestStepsComeFirstAndTheMostMovesEndThePlan(int maxMoves, int steps) {
    group("plain", 8, 1.0);
    group("dear.x", 8, 9.0);
    group("cheap.x", 8, 2.0);
    node("keeper", "plain", pod("k1", 2), pod("k2", 2), pod("k3", 2));
    node("light", "plain", pod("l1", 1), pod("l2", 1));
    node("empty", "plain");
    node("dear", "dear.x", pod("d1", 8).editSpec(spec -> spec.onNodesWith(Labels.ZONE, "x")));

    ConsolidationPlan plan = plan(request -> request.withMaxMoves(maxMoves));

    assertThat(changes(plan))
        .isEqualTo(
            List.of("[empty] by []", "[dear] by [cheap.x-new-1]", "[light] by []")
                .subList(0, steps));
    assertThat(plan.holdbacks())
        .filteredOn(each -> each.cause() == Cause.MOVE_LIMIT)
        .flatMap(Holdback::nodes)
        .hasSize(3 - steps);
  }

  @Test
  void podsUnderZoneSpreadMoveOneAtATime() {
    SpreadConstraint spread = SpreadConstraint.of(1, Labels.ZONE, LabelSelector.of("app", "web"));
    for (String zone : List.of("a", "b", "c")) {
      group("large." + zone, 16, 4.0);
      group("small." + zone, 4, 1.0);
      node(
          zone,
          "large." + zone,
          pod(zone + 1, 2).editSpec(spec -> spec.spread(spread)),
          pod(zone + 2, 2).editSpec(spec -> spec.spread(spread)));
    }

    assertThat(changes(plan()))
        .containsExactlyInAnyOrder(
            "[a] by [small.a-new-1]", "[b] by [small.b-new-1]", "[c] by [small.c-new-1]");
  }

  @Test
  void aBudgetIsNamedWithTheMoneyThatItKeeps() {
    oversizedNode(pod("web", 4));
    objects.add(new DisruptionBudget("default", "web", LabelSelector.of("app", "web"), 0));

    ConsolidationPlan plan = plan();

    assertThat(plan.steps()).isEmpty();
    assertThat(plan.holdbacks())
        .containsExactly(
            new Holdback(
                Cause.DISRUPTION_BUDGET,
                "disruption budget default/web allows no eviction, with no ready pod to spare",
                false,
                List.of("old"),
                3));
  }

  @Test
  void anAnnotationKeepsItsNode() {
    oversizedNode(pod("web", 4).annotation("karpenter.sh/do-not-disrupt", "true"));

    assertThat(holdback(plan(), "old").reason())
        .isEqualTo("pod default/web is annotated karpenter.sh/do-not-disrupt");
  }

  @Test
  void aNodeWithNoPriceStaysAndIsSaid() {
    oversizedNode(pod("web", 4));
    group("unknown", 2, null);
    group("unknown-large", 64, null);
    node("mystery", "unknown");

    ConsolidationPlan plan = plan();

    assertThat(changes(plan)).containsExactly("[old] by [small-new-1]");
    assertThat(plan.unpriced()).containsExactly("mystery");
    assertThat(holdback(plan, "mystery").cause()).isEqualTo(Cause.NO_PRICE);
    assertThat(plan.warnings()).singleElement().asString().startsWith("mystery has no price");
  }

  @Test
  void withNoPriceThereIsNoCost() {
    group("unknown", 2, null);
    node("mystery", "unknown");

    ConsolidationPlan plan = plan();

    assertThat(plan.steps()).isEmpty();
    assertThat(List.of(plan.costPerHourBefore(), plan.costPerHour(), plan.costLowerBound()))
        .containsOnly(OptionalDouble.empty());
  }

  @Test
  void limitsHoldWhileOldAndNewNodesAreBothThere() {
    oversizedNode(pod("web", 4));

    ConsolidationPlan plan =
        plan(request -> request.withClusterLimits(new ClusterLimits(1, Resources.NONE)));

    assertThat(holdback(plan, "old").reason())
        .isEqualTo("it is not replaced: the cluster is at its limit of 1 nodes");
  }

  @Test
  void aTargetSizeBringsNoNodeBack() {
    oversizedNode(pod("web", 4));
    node("second", "large");
    edit("large", group -> group.targetSize(2));

    assertThat(plan().costPerHour()).hasValue(1);
  }

  @Test
  void aPendingPodKeepsTheRoomThatItNeeds() {
    oversizedNode(pod("web", 4));
    rules.pendingPods(List.of(pod("waiting", 8).build(), pod("huge", 99).build()));

    ConsolidationPlan plan = plan();

    assertThat(holdback(plan, "old").reason())
        .isEqualTo("pending pod default/waiting needs its room");
    assertThat(plan.warnings())
        .singleElement()
        .asString()
        .startsWith("default/huge has no node now");
  }

  @ParameterizedTest
  @CsvSource({"'', 2", "topology.kubernetes.io/zone, 5"})
  void aGangStaysInItsDomain(String key, double cost) {
    group("large.a", 16, 5.0);
    group("small.b", 4, 1.0);
    GangMember member = GangMember.of("job", 2).within(key);
    node(
        "old",
        "large.a",
        member.enrol(pod("m1", 4).build()).toBuilder(),
        member.enrol(pod("m2", 4).build()).toBuilder());

    assertThat(plan().costPerHour()).hasValue(cost);
  }

  @Test
  void aPoolMayGiveUpOnlyItsEmptyNodes() {
    oversizedNode(pod("web", 4));
    node("empty", "large");
    pool(ConsolidationPolicy.WHEN_EMPTY, Duration.ZERO);

    ConsolidationPlan plan = plan();

    assertThat(changes(plan)).containsExactly("[empty] by []");
    assertThat(holdback(plan, "old").reason())
        .isEqualTo("NodePool pool has consolidationPolicy: WhenEmpty");
  }

  @ParameterizedTest
  @CsvSource({", 4, false", "PT2H, 4, true", "PT1H, 1, false"})
  void aPoolWaitsForItsNodesToSettle(@Nullable Duration after, double cost, boolean waits) {
    oversizedNode(pod("web", 4));
    pool(ConsolidationPolicy.WHEN_EMPTY_OR_UNDERUTILIZED, after);

    ConsolidationPlan plan = plan();

    assertThat(plan.costPerHour()).hasValue(cost);
    assertThat(plan.holdbacks().get(0).waits()).isEqualTo(waits);
  }

  @ParameterizedTest
  @CsvSource({
    "2, Underutilized, '', true",
    "1, Underutilized, '', false",
    "0, Underutilized, '', false",
    "0, Empty, '', true",
    "0, Drifted, '', true",
    "0, Underutilized, 0 9 * * mon-fri, false",
    "0, Underutilized, 0 9 * * sat, true",
    "0, Underutilized, now and then, false"
  })
  void aPoolsBudgetLimitsTheNodesOfAStep(int most, String reason, String schedule, boolean merges) {
    twoNodesToMerge();
    pool(
        ConsolidationPolicy.WHEN_EMPTY_OR_UNDERUTILIZED,
        Duration.ZERO,
        new Budget(most, false, List.of(reason), schedule, Duration.ofHours(8)));

    ConsolidationPlan plan = plan();

    assertThat(plan.steps()).hasSize(merges ? 1 : 0);
    assertThat(plan.holdbacks().get(0).cause())
        .isEqualTo(merges ? Cause.RECEIVES_PODS : Cause.NODE_POOL);
    assertThat(plan.warnings()).hasSize(schedule.startsWith("now") ? 1 : 0);
  }
}
