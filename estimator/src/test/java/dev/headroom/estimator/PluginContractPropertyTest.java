package dev.headroom.estimator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.core.Cluster;
import dev.headroom.core.Pod;
import dev.headroom.fixtures.RandomCluster;
import dev.headroom.predicates.CountingPlugin;
import dev.headroom.predicates.ExtensionPoint;
import dev.headroom.predicates.Plugin;
import dev.headroom.predicates.PreFilterResult;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.predicates.Verdict;
import dev.headroom.snapshot.ClusterSnapshot;
import dev.headroom.snapshot.DeltaClusterSnapshot;
import dev.headroom.snapshot.NodeInfo;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class PluginContractPropertyTest {
  private static final CountingPlugin COUNTS_NO_LIMIT =
      new CountingPlugin() {
        @Override
        public String name() {
          return "Unlimited";
        }

        @Override
        public Verdict filter(Pod pod, NodeInfo node) {
          return Verdict.FITS;
        }

        @Override
        public int copiesThatFit(Pod pod, NodeInfo node) {
          return Integer.MAX_VALUE;
        }
      };

  private static final PreFilterResult PASS = PreFilterResult.filterWith(node -> Verdict.FITS);

  private static final List<Plugin> PASSING =
      List.of(
          TestCheckers.plugin("Passes", (pod, node) -> Verdict.FITS),
          TestCheckers.preFilter("Skips", (pod, cluster) -> PreFilterResult.skip()),
          TestCheckers.preFilter(
              "SkipsSome",
              (pod, cluster) -> pod.name().hashCode() % 3 == 0 ? PASS : PreFilterResult.skip()),
          TestCheckers.preFilter(
              "Looks",
              (pod, cluster) -> cluster.nodeCount() % 2 == 0 ? PASS : PreFilterResult.skip()),
          COUNTS_NO_LIMIT);

  private static void assertSameAnswers(long seed, PredicateChecker one, PredicateChecker other) {
    EveryQuestion questions = new EveryQuestion(new RandomCluster(seed));
    Map<String, Object> expected = questions.answers(other);
    questions
        .answers(one)
        .forEach((name, answer) -> assertThat(answer).as(name).isEqualTo(expected.get(name)));
  }

  @Property(seed = "1", tries = 500)
  void aPluginThatAlwaysPassesChangesNoAnswer(@ForAll long seed) {
    Plugin plugin = PASSING.get(Math.floorMod(seed, PASSING.size()));

    assertSameAnswers(
        seed, PredicateChecker.builder().plugin(plugin).build(), PredicateChecker.standard());
  }

  @Example
  void aPluginThatAlwaysPassesStartsNoSearchForASharedVolumesNode() {
    aPluginThatAlwaysPassesChangesNoAnswer(-8625);
  }

  @Property(seed = "1", tries = 300)
  void spreadWrittenToTheContractAloneGivesTheSameAnswers(@ForAll long seed) {
    PredicateChecker.Builder own =
        PredicateChecker.builder().disable(OwnSpread.NAME).plugin(new OwnSpread());
    own.enable(ExtensionPoint.FILTER, "InterPodAffinity");

    assertSameAnswers(
        seed,
        own.build(),
        PredicateChecker.builder().disable(ExtensionPoint.SCORE, OwnSpread.NAME).build());
  }

  @Property(seed = "1", tries = 300)
  void podsThatAreAlikeGetTheSameVerdictsAndScores(@ForAll long seed) {
    RandomCluster random = new RandomCluster(seed);
    RandomScheduling scheduling = new RandomScheduling(random);
    Cluster cluster = scheduling.cluster();
    PredicateChecker checker = scheduling.checker(0.8);
    ClusterSnapshot snapshot = DeltaClusterSnapshot.of(cluster);
    List<Pod> pods = new ArrayList<>(random.pendingPods());
    for (Pod running : cluster.pods()) {
      // The measured usage goes by the name.
      pods.add(running.replacement());
      pods.add(running.replacement().named(running.name() + "-twin"));
      pods.add(
          running.replacement().toBuilder()
              .name(running.name() + "-bare")
              .controller(null)
              .build());
    }

    for (List<Pod> alike : checker.groupAlike(snapshot, pods)) {
      for (Pod pod : alike) {
        assertThat(checker.explain(snapshot, pod))
            .isEqualTo(checker.explain(snapshot, alike.get(0)));
        assertThat(checker.score(snapshot, pod)).isEqualTo(checker.score(snapshot, alike.get(0)));
      }
    }
  }
}
