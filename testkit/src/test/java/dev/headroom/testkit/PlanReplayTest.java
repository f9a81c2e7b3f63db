package dev.headroom.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headroom.core.Cluster;
import dev.headroom.core.DaemonSet;
import dev.headroom.core.LabelSelector;
import dev.headroom.core.Labels;
import dev.headroom.core.Node;
import dev.headroom.core.NodeGroup;
import dev.headroom.core.Owner;
import dev.headroom.core.Pod;
import dev.headroom.core.Resources;
import dev.headroom.estimator.Headroom;
import dev.headroom.estimator.NodeTemplate;
import dev.headroom.estimator.Placement;
import dev.headroom.estimator.Preemption;
import dev.headroom.estimator.binpacking.BinpackingEstimate;
import dev.headroom.estimator.consolidation.ConsolidationPlan;
import dev.headroom.estimator.outage.OutageReport;
import dev.headroom.estimator.outage.OutageSimulator;
import dev.headroom.estimator.scaledown.ScaleDownPlan;
import dev.headroom.estimator.scaleup.NewNode;
import dev.headroom.estimator.scaleup.ScaleUpPlan;
import dev.headroom.estimator.scaleup.ScaleUpPlanner;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.snapshot.DeltaClusterSnapshot;
import dev.headroom.snapshot.NodeInfo;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Consumer;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.statistics.Statistics;
import org.junit.jupiter.api.Test;

class PlanReplayTest {
  private static final PredicateChecker CHECKER = PredicateChecker.standard();
  private static final Pod ON_A = pod("on-a").nodeName("a").build();
  private static final Pod ON_B = pod("on-b").nodeName("b").build();
  private static final Cluster FULL =
      Cluster.of(List.of(node("a"), node("b")), List.of(ON_A, ON_B));

  private static Node node(String name) {
    return Node.builder(name).allocatable("cpu", "4").build();
  }

  private static Pod.Builder pod(String name) {
    return Pod.builder(name).controller(new Owner("ReplicaSet", name)).requests("cpu", "3");
  }

  private static void assertFails(Consumer<PlanReplay> replay, String fault) {
    assertThatThrownBy(() -> replay.accept(PlanReplay.on(FULL, CHECKER)))
        .isInstanceOf(AssertionError.class)
        .hasMessageContaining(fault);
  }

  @Test
  void aPlacementMustBeOfANewPodOnANodeThatTakesIt() {
    Pod pod = pod("new").build();
    assertFails(
        replay -> replay.assertReplays(List.of(new Placement(pod, "a"))), "Insufficient cpu");
    assertFails(replay -> replay.assertReplays(List.of(new Placement(pod, "c"))), "no such node");
    assertFails(
        replay -> replay.assertReplays(List.of(new Placement(ON_A, "b"))), "has a node already");
  }

  @Test
  void aScaleUpMustLeaveRoomForDaemonsOnUpcomingNodes() {
    List<NodeGroup> groups = List.of(NodeGroup.builder("g", node("g")).targetSize(1).build());
    ScaleUpPlan plan = Headroom.of(FULL).scaleUp(List.of(pod("new").build()), groups);
    Cluster withAgent =
        Cluster.of(
            FULL.nodes(),
            FULL.pods(),
            new DaemonSet(pod("agent").controller(new Owner("DaemonSet", "agent")).build()));

    assertThat(PlanReplay.on(FULL, CHECKER).assertReplays(plan).snapshot().nodeCount())
        .isEqualTo(3);
    assertThatThrownBy(() -> PlanReplay.on(withAgent, CHECKER).assertReplays(plan))
        .hasMessageContaining("Insufficient cpu");
  }

  @Test
  void aScaleUpMayTakeTheRoomOfExpendablePodsAndMovesThoseOfLeavingNodes() {
    Cluster cluster =
        Cluster.of(
            List.of(node("a").toBuilder().terminating(true).build(), node("b")),
            List.of(ON_A, ON_B.toBuilder().editSpec(spec -> spec.priority(-100)).build()));
    ScaleUpPlan plan = Headroom.of(cluster).scaleUp(List.of(), List.of());

    assertThat(
            PlanReplay.on(cluster, CHECKER)
                .assertReplays(plan)
                .snapshot()
                .nodeOf("default", "on-a"))
        .map(NodeInfo::name)
        .contains("b");
    assertThatThrownBy(() -> PlanReplay.on(cluster, CHECKER).assertReplays(plan, Integer.MIN_VALUE))
        .hasMessageContaining("Insufficient cpu");
  }

  @Test
  void aBinpackingMustLeaveRoomForItsTemplatesDaemons() {
    BinpackingEstimate estimate = Headroom.of(FULL).binpack(List.of(pod("new").build()), node("t"));
    assertFails(
        replay ->
            replay.assertReplays(
                estimate, new NodeTemplate(node("t"), List.of(pod("agent").build()))),
        "Insufficient cpu");
  }

  @Test
  void aScaleDownMustFindEveryPodAPlace() {
    assertFails(
        replay -> replay.assertReplays(removing(List.of())),
        "a is removed while it runs [default/on-a]");
    assertFails(
        replay -> replay.assertReplays(removing(List.of(new Placement(ON_A, "b")))),
        "Insufficient cpu");
  }

  private static ScaleDownPlan removing(List<Placement> moves) {
    return new ScaleDownPlan(
        List.of(new ScaleDownPlan.Removal("a", moves)),
        List.of(),
        OptionalDouble.empty(),
        Optional.empty(),
        List.of());
  }

  @Test
  void aConsolidationMustKeepToItsGroupsAndOffItsCordonedNodes() {
    NewNode extra =
        new NewNode(
            node("c"),
            NodeGroup.builder("g", node("g")).members(LabelSelector.EVERYTHING).maxSize(2).build(),
            List.of(),
            Resources.NONE);
    assertFails(
        replay ->
            replay.assertReplays(
                new ConsolidationPlan.Step(List.of(extra), List.of(), List.of(), 1)),
        "past its maximum of 2");
    assertFails(
        replay ->
            replay.assertReplays(
                new ConsolidationPlan.Step(
                    List.of(), List.of(new Placement(ON_A, "a")), List.of("a"), 1)),
        "unschedulable");
  }

  @Test
  void anOutageMustAccountForEveryPodAndPreemptOnlyLowerOnes() {
    List<Placement> moves = List.of(new Placement(ON_A.replacement(), "b"));
    List<Preemption> ofAnEqual =
        List.of(new Preemption(ON_A.replacement(), "b", List.of(ON_B), 0, 0));
    assertFails(
        replay -> replay.assertReplays(losingA(List.of(), List.of())),
        "leaves [default/on-a] without a place");
    assertFails(replay -> replay.assertReplays(losingA(moves, List.of())), "Insufficient cpu");
    assertFails(
        replay -> replay.assertReplays(losingA(moves, ofAnEqual)), "whose priority is no lower");
  }

  private static OutageReport.Scenario losingA(
      List<Placement> moves, List<Preemption> preemptions) {
    return new OutageReport.Scenario(
        "a", List.of("a"), moves, List.of(), Optional.empty(), preemptions, List.of());
  }

  @Property(seed = "1", tries = 300)
  void anOutagesRecoveryReplaysAfterIt(@ForAll Cluster cluster, @ForAll List<NodeGroup> groups) {
    OutageReport report =
        new OutageSimulator(CHECKER.preempting())
            .withRecovery(ScaleUpPlanner.builder(CHECKER).build(), groups, null)
            .each(DeltaClusterSnapshot.of(cluster), Labels.ZONE);

    PlanReplay.on(cluster, CHECKER).assertReplays(report);

    Statistics.label("preempts, and buys")
        .collect(
            report.scenarios().stream()
                .anyMatch(
                    each ->
                        !each.preemptions().isEmpty()
                            && each.recovery()
                                .filter(plan -> !plan.newNodes().isEmpty())
                                .isPresent()))
        .coverage(seen -> seen.check(true).count(times -> times > 0));
  }
}
