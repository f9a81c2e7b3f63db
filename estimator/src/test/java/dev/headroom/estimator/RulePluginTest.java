package dev.headroom.estimator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headroom.core.Cluster;
import dev.headroom.core.Node;
import dev.headroom.core.Owner;
import dev.headroom.core.Pod;
import dev.headroom.core.ReplicaLabels;
import dev.headroom.estimator.replicas.ReplicaEstimate;
import dev.headroom.estimator.replicas.ReplicaEstimator;
import dev.headroom.fixtures.RandomCluster;
import dev.headroom.predicates.CountingPlugin;
import dev.headroom.predicates.NodeScorer;
import dev.headroom.predicates.Plugin;
import dev.headroom.predicates.PreFilterResult;
import dev.headroom.predicates.PreScorePlugin;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.predicates.Rule;
import dev.headroom.predicates.Verdict;
import dev.headroom.reference.NaiveReference;
import dev.headroom.snapshot.BasicClusterSnapshot;
import dev.headroom.snapshot.ClusterSnapshot;
import dev.headroom.snapshot.ClusterView;
import dev.headroom.snapshot.DeltaClusterSnapshot;
import dev.headroom.snapshot.DomainTally;
import dev.headroom.snapshot.NodeInfo;
import dev.headroom.snapshot.SnapshotIndex;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class RulePluginTest {
  private static final SnapshotIndex.Key<DomainTally> ALL = DomainTally.key("rack", pod -> "");
  private static final Pod WEB = Pod.builder("web").editSpec(spec -> spec.priority(5)).build();

  private final ClusterSnapshot rack =
      DeltaClusterSnapshot.of(
          Cluster.of(
              List.of(
                  Node.builder("n1").label("rack", "a").allocatable("pods", "10").build(),
                  Node.builder("n2").label("rack", "a").allocatable("pods", "10").build()),
              List.of(Pod.builder("old").nodeName("n2").build())));

  private static PredicateChecker with(Plugin plugin) {
    return PredicateChecker.builder().plugin(plugin).build();
  }

  private static Plugin ruling(BiFunction<Pod, ClusterView, Rule> rule) {
    return new TestRules(
        "Own", pod -> "", (pod, cluster) -> PreFilterResult.filterWith(rule.apply(pod, cluster)));
  }

  private static Rule atMost(int most, DomainTally tally) {
    return Rule.ofDomain("rack", at -> most - tally.count(at), "full");
  }

  private int count(PredicateChecker checker, Pod pod) {
    return new ReplicaEstimator(checker).estimate(rack, pod).replicas();
  }

  @Property(seed = "1", tries = 200)
  void countsEqualTheNaiveOnesOnScannedIndexes(@ForAll long seed) {
    RandomCluster random = new RandomCluster(seed);
    PredicateChecker checker = with(new RandomRules(random));
    Cluster cluster = random.cluster();
    ClusterSnapshot delta = DeltaClusterSnapshot.of(cluster);
    // The indexes must have followed the forks of the counts before.
    for (int round = 0; round < 3; round++) {
      Pod pod = random.pod();
      ReplicaEstimate fast = new ReplicaEstimator(checker).estimate(delta, pod);
      NaiveReference.Replicas naive =
          new NaiveReference(checker).replicas(BasicClusterSnapshot.of(cluster), pod, 1000);
      assertThat(fast.replicas()).isEqualTo(naive.count());
      if (pod.spec().podAffinity().isEmpty()) {
        assertThat(fast.nodes()).isEqualTo(naive.nodes());
        assertThat(fast.reasons()).isEqualTo(naive.reasons());
      }
    }
  }

  @Property(seed = "1", tries = 40)
  void whatRulesPromiseChangesNoCount(@ForAll long seed) {
    RandomCluster random = new RandomCluster(seed);
    RandomRules rules = new RandomRules(random);
    EveryQuestion questions = new EveryQuestion(random);
    Map<String, Object> stepped = questions.answers(with(rules.podByPod()));
    Map<String, Object> answers = questions.answers(with(rules));
    // Planners search otherwise when they know more, so their plans are replayed instead.
    for (String question : List.of("fit", "sets", "binpack")) {
      assertThat(answers.get(question)).as(question).isEqualTo(stepped.get(question));
    }
  }

  @Example
  void preemptionCuresARefusalUnlessItIsUnresolvable() {
    BiFunction<Pod, ClusterView, Rule> one = (pod, cluster) -> atMost(1, cluster.index(ALL));

    assertThat(count(with(ruling(one)), WEB)).isZero();
    assertThat(count(with(ruling(one)).preempting(), WEB)).isOne();
    assertThat(count(with(ruling(one.andThen(Rule::unresolvable))).preempting(), WEB)).isZero();
  }

  @Example
  void aPreFilterThatScansIsAskedAgainAfterEachPod() {
    Plugin scans =
        ruling(
            (pod, cluster) -> {
              int pods = cluster.nodes().stream().mapToInt(NodeInfo::podCount).sum();
              return Rule.ofNode(node -> pods < 4, "full");
            });

    assertThat(count(with(scans), WEB)).isEqualTo(3);
  }

  @Example
  void aSkipThatFollowsALookAtAnIndexDoesNotLast() {
    Plugin peeks =
        new TestRules(
            "Own",
            pod -> "",
            (pod, cluster) ->
                cluster.index(ALL).count("a") < 4
                    ? PreFilterResult.skip()
                    : PreFilterResult.refuse("full"));

    assertThat(count(with(peeks), WEB)).isEqualTo(3);
  }

  @Example
  void replicasAreToldApartIfTheSignatureHasTheirIndex() {
    Plugin firstThree =
        new TestRules(
            "Own",
            pod -> pod.labels().getOrDefault(ReplicaLabels.POD_INDEX, ""),
            (pod, cluster) ->
                PreFilterResult.filterWith(
                    Rule.ofNode(
                        node -> Integer.parseInt(pod.labels().get(ReplicaLabels.POD_INDEX)) < 3,
                        "late")));
    Pod member =
        WEB.toBuilder()
            .controller(new Owner("StatefulSet", "web"))
            .label(ReplicaLabels.POD_INDEX, "0")
            .build();

    assertThat(count(with(firstThree), member)).isEqualTo(3);
  }

  @Example
  void anIndexThatThrowsFailsTheQuestionAndSparesTheSnapshot() {
    SnapshotIndex.Key<DomainTally> fragile =
        DomainTally.key("rack", pod -> 1 / (5 - pod.spec().priority()));
    PredicateChecker checker =
        with(
            ruling(
                (pod, cluster) -> {
                  DomainTally tally = cluster.index(fragile);
                  return Rule.ofCluster(node -> tally.count("a") < 4, "full");
                }));

    assertThatThrownBy(() -> count(checker, WEB)).isInstanceOf(ArithmeticException.class);
    assertThat(count(PredicateChecker.standard(), WEB)).isEqualTo(19);
    assertThat(count(checker, Pod.builder("plain").build())).isEqualTo(3);
  }

  private void assertFails(Plugin plugin, String message) {
    assertThatThrownBy(
            () -> {
              count(with(plugin), WEB);
              with(plugin).groupAlike(rack, List.of(WEB));
              with(plugin).score(rack, WEB);
            })
        .isInstanceOf(IllegalStateException.class)
        .hasMessage("the plugin Own " + message);
  }

  @Example
  void aNullOrNegativeAnswerNamesThePlugin() {
    assertFails(TestCheckers.plugin("Own", (pod, node) -> null), "returned null from filter");
    assertFails(
        TestCheckers.preFilter("Own", (pod, cluster) -> null), "returned null from preFilter");
    assertFails(
        new TestRules("Own", pod -> null, (pod, cluster) -> PreFilterResult.skip()),
        "returned null from signature");
    assertFails(new NullScores("Own"), "returned null from preScore");
    String negative = "gave room for -1 copies; a count is 0 or more";
    assertFails(ruling((pod, cluster) -> atMost(0, cluster.index(ALL))), negative);
    assertFails(ruling((pod, cluster) -> Rule.ofPods(node -> -1, "full")), negative);
    assertFails(new NegativeCount("Own"), negative);
  }

  private record NullScores(String name) implements PreScorePlugin {
    @Override
    public Optional<NodeScorer> preScore(Pod pod, ClusterView cluster, List<NodeInfo> nodes) {
      return null;
    }
  }

  private record NegativeCount(String name) implements CountingPlugin {
    @Override
    public Verdict filter(Pod pod, NodeInfo node) {
      return Verdict.FITS;
    }

    @Override
    public int copiesThatFit(Pod pod, NodeInfo node) {
      return -1;
    }
  }
}
