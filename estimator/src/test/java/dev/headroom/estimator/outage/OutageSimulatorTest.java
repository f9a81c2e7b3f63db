package dev.headroom.estimator.outage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headroom.core.Cluster;
import dev.headroom.core.LabelSelector;
import dev.headroom.core.Labels;
import dev.headroom.core.Node;
import dev.headroom.core.NodeGroup;
import dev.headroom.core.Owner;
import dev.headroom.core.Pod;
import dev.headroom.core.Requirement;
import dev.headroom.core.SpreadConstraint;
import dev.headroom.core.Toleration;
import dev.headroom.estimator.Naive;
import dev.headroom.estimator.Questions;
import dev.headroom.estimator.RandomScheduling;
import dev.headroom.estimator.StopReason;
import dev.headroom.estimator.TestCheckers;
import dev.headroom.estimator.Unplaced;
import dev.headroom.estimator.scaleup.ScaleUpPlanner;
import dev.headroom.fixtures.RandomCluster;
import dev.headroom.predicates.Explanation;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.snapshot.BasicClusterSnapshot;
import dev.headroom.snapshot.ClusterSnapshot;
import dev.headroom.snapshot.DeltaClusterSnapshot;
import dev.headroom.snapshot.Fork;
import dev.headroom.testkit.PlanReplay;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OutageSimulatorTest {
  private final OutageSimulator simulator = new OutageSimulator(PredicateChecker.standard());
  private final ClusterSnapshot snapshot = new DeltaClusterSnapshot();

  private static Node node(String name, String zone) {
    return Node.builder(name).label(Labels.ZONE, zone).allocatable("cpu", "4").build();
  }

  private static Pod.Builder pod(String name, String cpu) {
    return Pod.builder(name)
        .label("app", "web")
        .controller(new Owner("ReplicaSet", "web"))
        .requests("cpu", cpu);
  }

  @Test
  void theHighestPriorityIsPlacedFirstAndDaemonsAreNotDisplaced() {
    snapshot.addNode(
        node("a1", "a"),
        List.of(
            pod("batch", "2").build(),
            pod("api", "1").editSpec(spec -> spec.priority(9)).build(),
            pod("agent", "1").controller(new Owner("DaemonSet", "agent")).build()));
    snapshot.addNode(node("b1", "b"), List.of(pod("db", "2").build()));

    OutageReport report = simulator.lose(snapshot, "zone a", LabelSelector.of(Labels.ZONE, "a"));

    OutageReport.Scenario scenario = report.scenarios().get(0);
    assertThat(report.survivesAll()).isFalse();
    assertThat(scenario.displaced()).isEqualTo(2);
    assertThat(scenario.moves())
        .map(move -> move.pod().name() + " " + move.node())
        .containsExactly("api b1");
    assertThat(scenario.stranded().get(0).reasons())
        .isEqualTo(Map.of("Insufficient cpu", 1, "node(s) had untolerated taint(s)", 1));
  }

  @ParameterizedTest
  @CsvSource({"false, false", "true, true"})
  void aFailedZoneStaysASpreadDomain(boolean honorsTaints, boolean survives) {
    SpreadConstraint spread =
        SpreadConstraint.of(1, Labels.ZONE, LabelSelector.of("app", "web"))
            .honoring(true, honorsTaints);
    List.of("c", "a", "b")
        .forEach(
            zone ->
                snapshot.addNode(
                    node(zone + "1", zone),
                    List.of(
                        pod("web-" + zone, "1").editSpec(spec -> spec.spread(spread)).build())));

    OutageReport report = simulator.each(snapshot, Labels.ZONE);

    assertThat(report.scenarios()).map(OutageReport.Scenario::name).containsExactly("a", "b", "c");
    assertThat(report.survivesAll()).isEqualTo(survives);
  }

  @Test
  void recoveryAddsNodesOutsideTheLostZoneEvenForPodsThatTolerateEverything() {
    snapshot.addNode(
        node("a1", "a"),
        List.of(pod("web", "3").editSpec(spec -> spec.tolerate(Toleration.exists(""))).build()));
    List<NodeGroup> groups =
        Stream.of("a", "b")
            .map(zone -> NodeGroup.builder("pool-" + zone, node("template", zone)).build())
            .toList();

    OutageReport report =
        simulator
            .withRecovery(ScaleUpPlanner.builder(PredicateChecker.standard()).build(), groups, null)
            .each(snapshot, Labels.ZONE);

    assertThat(report.scenarios().get(0).recovery().orElseThrow().newNodes())
        .map(added -> added.node().labels().get(Labels.ZONE))
        .containsExactly("b");
  }

  @Test
  void anOutageOfNothingIsAnErrorAndGapsAreWarnedOf() {
    snapshot.addNode(node("a1", "a"), List.of(pod("bare", "1").controller(null).build()));
    snapshot.addNode(Node.builder("edge").build());

    assertThatThrownBy(() -> simulator.each(snapshot, "zoen"))
        .hasMessage("no node has the label zoen");
    assertThatThrownBy(() -> simulator.lose(snapshot, "rack=1", LabelSelector.of("rack", "1")))
        .hasMessage("no node matches rack=1");
    assertThat(simulator.each(snapshot, Labels.ZONE).warnings())
        .hasSize(2)
        .anyMatch(warning -> warning.contains("1 of 2"))
        .anyMatch(warning -> warning.contains("default/bare has no controller"));
  }

  @Test
  void scenariosNotReachedInTimeAreNotSurvived() {
    List.of("a", "b", "c")
        .forEach(
            zone ->
                snapshot.addNode(node(zone + "1", zone), List.of(pod("web-" + zone, "1").build())));

    OutageReport report =
        new OutageSimulator(PredicateChecker.standard(), Questions.timeFor(2))
            .each(snapshot, Labels.ZONE);

    assertThat(report.scenarios()).hasSize(1);
    assertThat(report.stoppedBy()).contains(StopReason.TIME_LIMIT);
    assertThat(report.survivesAll()).isFalse();
  }

  @Property(seed = "1", tries = 400)
  void movesReplayAndStrandedPodsFitNowhere(@ForAll long seed) {
    RandomCluster random = new RandomCluster(seed);
    boolean large = random.chance(0.01);
    Cluster cluster =
        large
            ? random.cluster(220)
            : new RandomScheduling(random)
                .measured(random.cluster(random.chance(0.05) ? 40 : random.between(1, 8)));
    PredicateChecker checker = TestCheckers.pick(random);
    ClusterSnapshot delta = DeltaClusterSnapshot.of(cluster);
    ClusterSnapshot naive =
        large ? DeltaClusterSnapshot.of(cluster) : BasicClusterSnapshot.of(cluster);

    OutageReport report =
        large
            ? new OutageSimulator(checker)
                .lose(delta, "most", LabelSelector.of(List.of(Requirement.notIn("rack", "r1"))))
            : new OutageSimulator(checker).each(delta, Labels.HOSTNAME);

    Pod probe = random.pod();
    assertThat(Questions.stateOf(delta, probe)).isEqualTo(Questions.stateOf(naive, probe));
    for (OutageReport.Scenario scenario : report.scenarios()) {
      try (Fork unused = naive.openFork()) {
        PlanReplay.on(naive, checker).assertReplays(scenario);
        assertThat(scenario.moves()).noneMatch(move -> scenario.lostNodes().contains(move.node()));
        for (Unplaced stranded : scenario.stranded()) {
          Explanation explanation = checker.explain(naive, stranded.pod());
          assertThat(scenario.lostNodes().containsAll(explanation.feasibleNodes())).isTrue();
          assertThat(stranded.reasons())
              .isEqualTo(new Naive(checker).reasons(naive, stranded.pod()));
        }
      }
    }
  }

  /** Enough nodes for the search tree, which must learn that the room is free again. */
  @Test
  void eachOutageFindsTheRoomThatTheOneBeforeItUsed() {
    for (int i = 0; i < 600; i++) {
      List<Pod> pods = List.of(pod("p" + i, "3").build(), pod("q" + i, "1").build());
      snapshot.addNode(
          node("n" + i, "a"), i == 200 ? pods.subList(1, 2) : pods.subList(0, i == 400 ? 1 : 2));
    }
    List<Integer> done = new ArrayList<>();

    OutageReport report =
        simulator.withProgress((count, total) -> done.add(count)).each(snapshot, Labels.HOSTNAME);

    assertThat(report.survivesAll()).isTrue();
    assertThat(done).hasSize(600).isSorted().endsWith(600);
  }

  @Test
  void countsThePodsThatNothingWouldMakeAnew() {
    snapshot.addNode(
        node("a1", "a"),
        Stream.of("x", "y", "z").map(name -> pod(name, "1").controller(null).build()).toList());

    assertThat(simulator.each(snapshot, Labels.ZONE).warnings())
        .singleElement()
        .asString()
        .contains("and 2 more pods have no controller");
  }
}
