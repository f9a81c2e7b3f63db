package dev.headroom.predicates;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headroom.core.Cluster;
import dev.headroom.core.Node;
import dev.headroom.core.NodeSelector;
import dev.headroom.core.NodeSelectorTerm;
import dev.headroom.core.Pod;
import dev.headroom.core.PodStatus;
import dev.headroom.core.Requirement;
import dev.headroom.core.Taint;
import dev.headroom.fixtures.RandomCluster;
import dev.headroom.snapshot.BasicClusterSnapshot;
import dev.headroom.snapshot.ClusterSnapshot;
import dev.headroom.snapshot.ClusterView;
import dev.headroom.snapshot.DeltaClusterSnapshot;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PredicateCheckerTest {
  private final Pod pod = Pod.builder("web").requests("cpu", "2").build();
  private final ClusterSnapshot snapshot =
      DeltaClusterSnapshot.of(
          Cluster.of(
              List.of(
                  Node.builder("small").allocatable("cpu", "1", "pods", "0").build(),
                  Node.builder("tainted")
                      .allocatable("cpu", "1")
                      .taint(Taint.noSchedule("gpu", ""))
                      .build(),
                  Node.builder("big").allocatable("cpu", "4").build(),
                  Node.builder("huge").allocatable("cpu", "64").build()),
              List.of()));

  private static PreFilterPlugin plugin(String name, Function<Pod, PreFilterResult> preFilter) {
    return new PreFilterPlugin() {
      @Override
      public String name() {
        return name;
      }

      @Override
      public PreFilterResult preFilter(Pod pod, ClusterView cluster) {
        return preFilter.apply(pod);
      }
    };
  }

  private static PredicateChecker with(PreFilterPlugin... plugins) {
    PredicateChecker.Builder builder = PredicateChecker.builder();
    Arrays.stream(plugins).forEach(builder::plugin);
    return builder.build();
  }

  @Test
  void aRefusalNamesTheFirstPluginAndAllItsReasons() {
    Explanation explanation = PredicateChecker.standard().explain(snapshot, pod);

    assertThat(explanation.feasibleNodes()).containsExactly("big", "huge");
    assertThat(explanation.refusals())
        .containsExactly(
            Map.entry(
                "small",
                new Refusal("NodeResourcesFit", List.of("Too many pods", "Insufficient cpu"))),
            Map.entry(
                "tainted",
                new Refusal("TaintToleration", List.of("node(s) had untolerated taint(s)"))));
    assertThat(PredicateChecker.standard().check(snapshot, pod, "big")).isEmpty();
    assertThatThrownBy(() -> PredicateChecker.standard().check(snapshot, pod, "gone"))
        .hasMessageContaining("node gone is not in the snapshot");
  }

  @Test
  void findsANodeInASubsetWithOnePreFilter() {
    AtomicInteger preFilters = new AtomicInteger();
    PredicateChecker checker =
        with(
            plugin(
                "Counter",
                unused -> {
                  preFilters.incrementAndGet();
                  return PreFilterResult.skip();
                }));

    assertThat(checker.findNode(snapshot, pod, List.of("small", "tainted", "huge", "big")))
        .contains("huge");
    assertThat(preFilters).hasValue(1);
    assertThat(checker.findNode(snapshot, pod, List.of("small"))).isEmpty();
    assertThat(checker.findNode(snapshot, pod)).contains("big");
  }

  @Test
  void preFilterCanNarrowTheNodes() {
    PreFilterPlugin first =
        plugin("First", unused -> PreFilterResult.skip().onlyOn(List.of("small", "huge")));
    PreFilterPlugin second =
        plugin("Second", unused -> PreFilterResult.skip().onlyOn(List.of("big")));

    Explanation narrowed = with(first).explain(snapshot, pod);

    assertThat(narrowed.feasibleNodes()).containsExactly("huge");
    assertThat(narrowed.reasons())
        .containsExactly(
            Map.entry("node(s) didn't satisfy plugin(s) [First]", 2),
            Map.entry("Insufficient cpu", 1),
            Map.entry("Too many pods", 1));
    assertThat(with(second, first).explain(snapshot, pod).podRefusal())
        .contains(
            new Refusal(
                "First",
                List.of("node(s) didn't satisfy plugin(s) [First Second] simultaneously")));
    assertThat(
            with(plugin("None", unused -> PreFilterResult.skip().onlyOn(List.of())))
                .explain(snapshot, pod)
                .podRefusal())
        .contains(new Refusal("None", List.of("node(s) didn't satisfy plugin None")));
  }

  @Test
  void preFilterCanRefuseThePod() {
    PredicateChecker checker = with(plugin("Freeze", unused -> PreFilterResult.refuse("frozen")));
    Refusal frozen = new Refusal("Freeze", List.of("frozen"));

    assertThat(checker.explain(snapshot, pod))
        .isEqualTo(new Explanation(List.of(), Map.of(), Optional.of(frozen)));
    assertThat(checker.check(snapshot, pod, "small")).contains(frozen);
    assertThat(checker.findNode(snapshot, pod)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"4, false", "5, false", "6, true"})
  void aNominatedPodHoldsItsRoomAgainstEqualAndLowerPriority(int priority, boolean fits) {
    Pod nominated =
        Pod.builder("next")
            .requests("cpu", "3")
            .editSpec(spec -> spec.priority(5))
            .status(PodStatus.PENDING.nominatedTo("big"))
            .build();
    snapshot.nominate(nominated);

    assertThat(
            PredicateChecker.standard()
                .check(
                    snapshot,
                    pod.toBuilder().editSpec(spec -> spec.priority(priority)).build(),
                    "big")
                .isEmpty())
        .isEqualTo(fits);
    assertThat(PredicateChecker.standard().check(snapshot, nominated, "big")).isEmpty();
  }

  @Test
  void aNominatedPodDoesNotPutThePluginThatNamesNodesFirst() {
    snapshot.updateNode(
        snapshot.node("big").orElseThrow().node().toBuilder().unschedulable(true).build());
    snapshot.nominate(Pod.builder("next").status(PodStatus.PENDING.nominatedTo("big")).build());
    NodeSelectorTerm byName =
        new NodeSelectorTerm(
            List.of(), List.of(Requirement.in(NodeSelectorTerm.NAME_FIELD, "big")));
    Pod pinned =
        pod.toBuilder()
            .editSpec(
                spec ->
                    spec.onNodesWith("disk", "none")
                        .nodeAffinity(new NodeSelector(List.of(byName))))
            .build();

    assertThat(PredicateChecker.standard().check(snapshot, pinned, "big"))
        .contains(new Refusal("NodeUnschedulable", List.of("node(s) were unschedulable")));
  }

  @Test
  void aPluginThatThrowsLeavesTheSnapshotAsItWas() {
    snapshot.nominate(Pod.builder("next").status(PodStatus.PENDING.nominatedTo("big")).build());
    PredicateChecker checker =
        with(
            plugin(
                "Faulty",
                unused ->
                    PreFilterResult.filterWith(
                        node -> {
                          if (node.podCount() > 0) {
                            throw new UnsupportedOperationException("faulty");
                          }
                          return Verdict.FITS;
                        })));

    assertThatThrownBy(() -> checker.explain(snapshot, pod)).hasMessage("faulty");
    assertThat(snapshot.forkDepth()).isZero();
    assertThat(snapshot.node("big").orElseThrow().pods()).isEmpty();
    assertThat(snapshot.nominatedPods()).hasSize(1);
  }

  @Test
  void warnsOfWhatItDoesNotSimulate() {
    Pod odd =
        Pod.builder("odd")
            .editSpec(spec -> spec.schedulerName("volcano").unsimulated(List.of("resource claims")))
            .build();

    assertThat(PredicateChecker.standard().warnings(pod)).isEmpty();
    assertThat(PredicateChecker.standard().warnings(odd))
        .hasSize(2)
        .allMatch(warning -> warning.contains("default/odd"))
        .anyMatch(warning -> warning.contains("resource claims"))
        .anyMatch(warning -> warning.contains("volcano"));
  }

  @Property(seed = "1", tries = 500)
  void verdictsOnTheDeltaSnapshotEqualThoseOnTheBasicOne(@ForAll long seed) {
    RandomCluster random = new RandomCluster(seed);
    Cluster cluster = random.cluster();
    ClusterSnapshot delta = DeltaClusterSnapshot.of(cluster);
    ClusterSnapshot basic = BasicClusterSnapshot.of(cluster);
    for (Pod each : random.pendingPods()) {
      Explanation expected = PredicateChecker.standard().explain(basic, each);
      assertThat(PredicateChecker.standard().explain(delta, each)).isEqualTo(expected);
      if (!expected.feasibleNodes().isEmpty()) {
        String node = random.pick(expected.feasibleNodes());
        delta.forceAddPod(each, node);
        basic.forceAddPod(each, node);
      }
    }
  }
}
