package dev.headroom.predicates;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import dev.headroom.core.Cluster;
import dev.headroom.core.ClusterObjects;
import dev.headroom.core.LabelSelector;
import dev.headroom.core.Labels;
import dev.headroom.core.Node;
import dev.headroom.core.NodeSelectorTerm;
import dev.headroom.core.Owner;
import dev.headroom.core.Pod;
import dev.headroom.core.PodAffinityTerm;
import dev.headroom.core.PodSelection;
import dev.headroom.core.Requirement;
import dev.headroom.core.SpreadConstraint;
import dev.headroom.core.Taint;
import dev.headroom.core.Toleration;
import dev.headroom.core.Weighted;
import dev.headroom.snapshot.ClusterSnapshot;
import dev.headroom.snapshot.ClusterView;
import dev.headroom.snapshot.DeltaClusterSnapshot;
import dev.headroom.snapshot.NodeInfo;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ScoringTest {
  private static final String FIT = "NodeResourcesFit";
  private static final String BALANCE = "NodeResourcesBalancedAllocation";
  private static final String SPREAD = "PodTopologySpread";
  private static final String GPU = "example.com/gpu";
  private static final LabelSelector WEB = LabelSelector.of("app", "web");

  private final ClusterSnapshot snapshot =
      DeltaClusterSnapshot.of(Cluster.of(List.of(), List.of()));
  private final PredicateChecker.Builder profile = PredicateChecker.builder();
  private int serial;

  private void add(String name, Consumer<Node.Builder> change, Pod.Builder... pods) {
    Node.Builder node = Node.builder(name).allocatable("cpu", "4", "memory", "8Gi");
    change.accept(node);
    snapshot.addNode(node.build(), Stream.of(pods).map(Pod.Builder::build).toList());
  }

  private void add(String name, String zone, Pod.Builder... pods) {
    add(name, node -> node.label(Labels.ZONE, zone), pods);
  }

  private Pod.Builder pod(String cpu, String memory) {
    return Pod.builder("p" + serial++).requests("cpu", cpu, "memory", memory);
  }

  private Pod.Builder web() {
    return pod("0", "0").label("app", "web");
  }

  /** Returns one plugin's scores in the order of the nodes' names; none if it skipped the pod. */
  private List<Long> scores(String plugin, Pod.Builder pod) {
    return profile.build().score(snapshot, pod.build()).stream()
        .sorted(Comparator.comparing(NodeScore::node))
        .flatMap(score -> Stream.ofNullable(score.byPlugin().get(plugin)))
        .toList();
  }

  @Test
  void ranksFeasibleNodesBestFirstAndKeepsTheSnapshotsOrderInTies() {
    add("busy", "a", pod("2", "1Gi"));
    add("full", "a", pod("4", "1Gi"));
    add("z-idle", "a");
    add("a-idle", "a");

    List<NodeScore> scores = PredicateChecker.standard().score(snapshot, pod("1", "2Gi").build());

    assertThat(scores).extracting(NodeScore::node).containsExactly("z-idle", "a-idle", "busy");
    assertThat(scores.get(2).byPlugin())
        .containsExactly(entry("TaintToleration", 300L), entry(FIT, 43L), entry(BALANCE, 81L));
    assertThat(scores.get(0).total()).isEqualTo(475);
    assertThat(PredicateChecker.standard().score(snapshot, pod("5", "0").build())).isEmpty();
  }

  @Test
  void containersWithoutRequestsAreChargedALittleButNotBalanced() {
    add("n", "a", Pod.builder("idle").requests());
    // 200m of 4 CPUs leaves 95, and 400Mi of 8Gi leaves 95.
    assertThat(scores(FIT, Pod.builder("p").requests())).containsExactly(95L);
    assertThat(scores(BALANCE, Pod.builder("p").requests())).isEmpty();
  }

  @Test
  void anExtendedResourceCountsOnlyForPodsThatAskForIt() {
    add("n", node -> node.allocatable(GPU, "4"));
    profile.scoringStrategy(
        new ScoringStrategy(
            ScoringStrategy.Type.MOST_ALLOCATED, Map.of("cpu", 1, GPU, 3), Map.of()));
    assertThat(scores(FIT, pod("1", "0"))).containsExactly(25L);
    assertThat(scores(FIT, Pod.builder("p").requests("cpu", "1", GPU, "3"))).containsExactly(62L);
  }

  @Test
  void aShapeRoundsItsMeanAndLeavesOutResourcesThatScoreNothing() {
    add("n", "a");
    profile.scoringStrategy(
        new ScoringStrategy(
            ScoringStrategy.Type.REQUESTED_TO_CAPACITY_RATIO, Map.of(), Map.of(20, 10, 90, 0)));
    // 25% gives 100 - 500/70 = 93, and 50% gives 58.
    assertThat(scores(FIT, pod("1", "4Gi"))).containsExactly(76L);
    assertThat(scores(FIT, pod("100m", "8Gi"))).containsExactly(100L);
  }

  @Test
  void balancesThreeResourcesByTheirStandardDeviation() {
    add("n", node -> node.allocatable(GPU, "4"));
    profile.balancedResources(List.of("cpu", "memory", GPU));
    assertThat(scores(BALANCE, pod("1", "4Gi").requests(GPU, "3"))).containsExactly(79L);
  }

  @Test
  void softTaintsCountAgainstANodeUnlessTolerated() {
    Taint one = new Taint("one", "", Taint.Effect.PREFER_NO_SCHEDULE);
    Taint two = new Taint("two", "", Taint.Effect.PREFER_NO_SCHEDULE);
    add("a", node -> node.taint(one).taint(two));
    add("b", node -> node.taint(one));
    add("c", "a");
    assertThat(scores("TaintToleration", web())).containsExactly(0L, 150L, 300L);
    assertThat(scores("TaintToleration", web().editSpec(s -> s.tolerate(Toleration.exists("one")))))
        .containsExactly(0L, 300L, 300L);
  }

  private static List<Weighted<NodeSelectorTerm>> prefer(int weight, String... zones) {
    return List.of(new Weighted<>(weight, NodeSelectorTerm.of(Requirement.in(Labels.ZONE, zones))));
  }

  @Test
  void nodeAffinityAddsTheProfilesPreferencesToThePods() {
    add("a", "a");
    add("b", "b");
    add("c", "c");
    assertThat(scores("NodeAffinity", web())).isEmpty();
    profile.addedAffinity(null, prefer(10, "a", "b"));
    assertThat(scores("NodeAffinity", web().editSpec(s -> s.preferredNodes(prefer(20, "a")))))
        .containsExactly(200L, 66L, 0L);
  }

  @Test
  void podAffinityWeighsBothThePodsTermsAndThoseOfPlacedPods() {
    PodAffinityTerm nearWeb = PodAffinityTerm.of(WEB, Labels.ZONE);
    add("a", "a", web());
    add("b", "b", pod("0", "0").editSpec(s -> s.near(nearWeb)));
    add(
        "c",
        "c",
        pod("0", "0").editSpec(s -> s.preferredPods(List.of(new Weighted<>(4, nearWeb)))));
    Pod.Builder shy = web().editSpec(s -> s.preferredPods(List.of(new Weighted<>(-6, nearWeb))));

    assertThat(scores("InterPodAffinity", shy)).containsExactly(0L, 140L, 200L);
    assertThat(scores("InterPodAffinity", web())).containsExactly(0L, 50L, 200L);
    profile.hardPodAffinityWeight(8);
    assertThat(scores("InterPodAffinity", web())).containsExactly(0L, 200L, 100L);
    profile.ignorePreferredTermsOfExistingPods(true);
    assertThat(scores("InterPodAffinity", web())).isEmpty();
  }

  private static SpreadConstraint soft(String key) {
    return new SpreadConstraint(1, key, WEB, false, 1, true, false, List.of());
  }

  @Test
  void spreadPrefersEmptyDomainsAndGivesUnlabelledNodesNothing() {
    add("a", "a", web(), web(), web());
    add("b", "b", web());
    add("c", "c");
    add("d", node -> {});
    // ln 5 for each pod: 5, 2 and 0.
    assertThat(scores(SPREAD, web().editSpec(s -> s.spread(soft(Labels.ZONE)))))
        .containsExactly(0L, 120L, 200L, 0L);
  }

  @Test
  void spreadByHostCountsEachNodeAloneEvenIfTwoShareTheLabel() {
    add("a", node -> node.label(Labels.HOSTNAME, "twin"), web());
    add("b", node -> node.label(Labels.HOSTNAME, "twin"));
    assertThat(scores(SPREAD, web().editSpec(s -> s.spread(soft(Labels.HOSTNAME)))))
        .containsExactly(0L, 200L);
  }

  @Test
  void defaultConstraintsApplyToPodsOfAServiceOrAController() {
    add("a", "a", web(), web());
    add("b", "a");
    add("c", "b");
    Owner replicaSet = new Owner("ReplicaSet", "web");
    assertThat(scores(SPREAD, web().controller(replicaSet))).isEmpty();

    snapshot.setObjects(ClusterObjects.of(new PodSelection("default", replicaSet, WEB)));
    // 2 ln 5 + 2 ln 4 + 6, then 2 ln 4 + 6, then 6: 12, 9 and 6.
    assertThat(scores(SPREAD, web().controller(replicaSet))).containsExactly(100L, 150L, 200L);
    assertThat(scores(SPREAD, web())).isEmpty();

    snapshot.setObjects(
        ClusterObjects.of(new PodSelection("default", new Owner("Service", "web"), WEB)));
    assertThat(scores(SPREAD, web())).containsExactly(100L, 150L, 200L);
    profile.defaultConstraints(List.of());
    assertThat(scores(SPREAD, web())).isEmpty();
  }

  @Test
  void onlyAReplicationControllersLabelsOverrideAServices() {
    add("a", "a", web(), web());
    add("b", "a");
    add("c", "b");
    PodSelection service =
        new PodSelection(
            "default", new Owner("Service", "other"), LabelSelector.of("app", "other"));
    Owner legacy = new Owner("ReplicationController", "web");
    Owner replicaSet = new Owner("ReplicaSet", "web");
    snapshot.setObjects(
        ClusterObjects.of(
            service,
            new PodSelection("default", legacy, WEB),
            new PodSelection("default", replicaSet, WEB)));

    assertThat(scores(SPREAD, web().label("app", "other").controller(legacy)))
        .containsExactly(100L, 150L, 200L);
    assertThat(scores(SPREAD, web().label("app", "other").controller(replicaSet)))
        .containsOnly(200L);
  }

  /** Scores by the length of a node's name, against the number of feasible nodes. */
  private record ByName(long factor) implements PreScorePlugin {
    @Override
    public String name() {
      return "ByName";
    }

    @Override
    public Optional<NodeScorer> preScore(Pod pod, ClusterView cluster, List<NodeInfo> feasible) {
      return pod.labels().isEmpty()
          ? Optional.empty()
          : Optional.of(
              new NodeScorer() {
                @Override
                public long score(NodeInfo node) {
                  return node.name().length() * factor;
                }

                @Override
                public void normalize(long[] scores) {
                  Arrays.setAll(scores, i -> scores[i] / feasible.size());
                }
              });
    }
  }

  @Test
  void anOwnPluginIsNormalisedThenWeightedAndMaySkipPods() {
    add("a", "a");
    add("bb", "a");
    add("cordoned", node -> node.unschedulable(true));
    profile.plugin(new ByName(100)).weight("ByName", 3);
    assertThat(scores("ByName", web())).containsExactly(150L, 300L);
    assertThat(scores("ByName", pod("0", "0"))).isEmpty();
  }

  @Test
  void aScoreOutOfRangeNamesItsPlugin() {
    add("a", "a");
    profile.plugin(new ByName(101));
    assertThatThrownBy(() -> scores("ByName", web()))
        .isInstanceOf(IllegalStateException.class)
        .hasMessageStartingWith("ByName gave node a the score 101");
  }

  @Test
  void aBuiltInPluginCanBeReplacedByOneOfItsName() {
    add("a", "a");
    ScorePlugin own =
        new ScorePlugin() {
          @Override
          public String name() {
            return FIT;
          }

          @Override
          public long score(Pod pod, NodeInfo node) {
            return 7;
          }
        };
    assertThatThrownBy(() -> profile.plugin(own)).hasMessageContaining("disable it first");
    profile.disable(FIT).plugin(own);
    assertThat(scores(FIT, pod("100", "0"))).containsExactly(7L);
  }

  @Test
  void theBuilderRefusesUnknownNamesAndValuesOutOfRange() {
    assertThatThrownBy(() -> profile.weight("NodePorts", 2))
        .hasMessageContaining("no score plugin named NodePorts");
    assertThatThrownBy(() -> profile.enable(ExtensionPoint.FILTER, BALANCE))
        .hasMessageContaining(BALANCE);
    assertThatThrownBy(() -> profile.weight(FIT, 0)).hasMessageContaining("at least 1");
    assertThatThrownBy(() -> ScoringStrategy.of(ScoringStrategy.Type.REQUESTED_TO_CAPACITY_RATIO))
        .hasMessageContaining("needs a shape");
  }

  @Test
  void nodesThatShareAHostNameAreStillScoredApart() {
    add("a", node -> node.label(Labels.HOSTNAME, "same"), web());
    add("b", node -> node.label(Labels.HOSTNAME, "same"));
    SpreadConstraint byHost =
        new SpreadConstraint(1, Labels.HOSTNAME, WEB, false, 1, true, false, List.of());
    assertThat(scores(SPREAD, web().editSpec(spec -> spec.spread(byHost))))
        .containsExactly(0L, 200L);
  }

  @Test
  void defaultSpreadingCountsUnlabelledNodesInTheZoneWithNoName() {
    Owner owner = new Owner("ReplicaSet", "web");
    snapshot.setObjects(ClusterObjects.of(new PodSelection("default", owner, WEB)));
    add("a", "");
    add("b", node -> {}, web(), web());
    add("c", "c");
    // Before they are inverted: 6 + 2 ln 4 rounds to 9, 2 + 2 ln 5 to 5, and 6.
    assertThat(scores(SPREAD, web().controller(owner))).containsExactly(110L, 200L, 176L);
  }
}
