package dev.headroom.estimator.scaledown;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.core.Cluster;
import dev.headroom.core.DisruptionBudget;
import dev.headroom.core.LabelSelector;
import dev.headroom.core.Labels;
import dev.headroom.core.NodeGroup;
import dev.headroom.core.Pod;
import dev.headroom.estimator.Limits;
import dev.headroom.estimator.Placement;
import dev.headroom.estimator.Questions;
import dev.headroom.estimator.RandomScheduling;
import dev.headroom.estimator.TestCheckers;
import dev.headroom.fixtures.RandomCluster;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.snapshot.BasicClusterSnapshot;
import dev.headroom.snapshot.ClusterSnapshot;
import dev.headroom.snapshot.DeltaClusterSnapshot;
import dev.headroom.snapshot.NodeInfo;
import dev.headroom.testkit.PlanReplay;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class ScaleDownPropertyTest {
  @Property(seed = "1", tries = 700)
  void plansReplayKeepBudgetsAndLeaveNoTrace(@ForAll long seed) {
    RandomCluster random = new RandomCluster(seed);
    Cluster plain =
        new RandomScheduling(random)
            .measured(random.cluster(random.chance(0.05) ? 40 : random.between(2, 10)));
    DisruptionBudget budget =
        new DisruptionBudget(
            "default", "web", LabelSelector.of("app", "web"), random.between(0, 4));
    Cluster cluster =
        new Cluster(
            plain.nodes(),
            plain.pods(),
            plain.objects().toBuilder().add(budget).build(),
            List.of());
    NodeGroup group =
        NodeGroup.builder("a", random.node())
            .members(LabelSelector.of(Labels.ZONE, "a"))
            .minSize(random.between(0, 2))
            .pricePerHour(random.chance(0.5) ? 3.0 : null)
            .build();
    List<Pod> pending = random.chance(0.4) ? List.of(random.pod()) : List.of();
    PredicateChecker checker = TestCheckers.pick(random);
    ClusterSnapshot delta = DeltaClusterSnapshot.of(cluster);
    ClusterSnapshot basic = BasicClusterSnapshot.of(cluster);
    Limits limits = random.chance(0.2) ? Questions.timeFor(random.between(3, 25)) : Limits.DEFAULT;
    List<Pod> fitNow =
        pending.stream().filter(pod -> checker.findNode(basic, pod).isPresent()).toList();

    boolean refills = random.chance(0.5);

    ScaleDownPlan plan =
        new ScaleDownPlanner(checker, limits)
            .plan(
                delta,
                ScaleDownRequest.builder()
                    .groups(List.of(group))
                    .pendingPods(pending)
                    .refillBudgets(refills)
                    .build());

    Pod probe = random.pod();
    assertThat(Questions.stateOf(delta, probe)).isEqualTo(Questions.stateOf(basic, probe));
    PlanReplay.on(basic, checker).assertReplays(plan);
    assertThat(plan.blocked())
        .map(ScaleDownPlan.Blocked::node)
        .isEqualTo(basic.nodes().stream().map(NodeInfo::name).toList());
    List<Pod> moved =
        plan.removable().stream()
            .flatMap(removal -> removal.moves().stream())
            .map(Placement::pod)
            .toList();
    assertThat(moved).map(Pod::id).doesNotHaveDuplicates();
    assertThat(moved)
        .filteredOn(
            pod -> pod.namespace().equals("default") && budget.selector().matches(pod.labels()))
        .hasSizeLessThanOrEqualTo(
            refills && budget.disruptionsAllowed() > 0
                ? moved.size()
                : budget.disruptionsAllowed());
    assertThat(basic.nodes().stream().map(NodeInfo::node).filter(group::contains).count())
        .isGreaterThanOrEqualTo(
            Math.min(group.minSize(), cluster.nodes().stream().filter(group::contains).count()));
    assertThat(fitNow).allMatch(pod -> checker.findNode(basic, pod).isPresent());
  }
}
