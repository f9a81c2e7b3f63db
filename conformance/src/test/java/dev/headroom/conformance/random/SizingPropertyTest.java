package dev.headroom.conformance.random;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.core.Cluster;
import dev.headroom.core.Labels;
import dev.headroom.core.Node;
import dev.headroom.core.NodeGroup;
import dev.headroom.core.Pod;
import dev.headroom.core.PodSpec;
import dev.headroom.core.Resources;
import dev.headroom.estimator.Headroom;
import dev.headroom.estimator.Limits;
import dev.headroom.estimator.NewVolumes;
import dev.headroom.estimator.Placement;
import dev.headroom.estimator.outage.OutageSimulator;
import dev.headroom.estimator.scaleup.NewNode;
import dev.headroom.estimator.scaleup.ScaleUpPlan;
import dev.headroom.estimator.scaleup.ScaleUpPlanner;
import dev.headroom.estimator.scaleup.ScaleUpRequest;
import dev.headroom.estimator.sizing.ClusterSizer;
import dev.headroom.estimator.sizing.Sizing;
import dev.headroom.fixtures.RandomCluster;
import dev.headroom.kubernetes.KubernetesReader;
import dev.headroom.kubernetes.Manifests;
import dev.headroom.kubernetes.PlannedCluster;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.snapshot.ClusterSnapshot;
import dev.headroom.testkit.PlanReplay;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** On random clusters, a sized plan replays, keeps its margins, and is saved as it is. */
class SizingPropertyTest {
  private static final PredicateChecker CHECKER = PredicateChecker.standard();
  private static final double SHARE = 0.8;

  @TempDir Path folder;

  static LongStream seeds() {
    return LongStream.range(0, 40);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void replaysWithinItsMarginsAndReadsBack(long seed) throws IOException {
    RandomCluster random = new RandomCluster(seed);
    Cluster empty = new Cluster(List.of(), List.of(), random.objects(), List.of());
    Node machine = random.node().toBuilder().taints(List.of()).unschedulable(false).build();
    List<NodeGroup> groups =
        Stream.of("a", "b", "c")
            .map(
                zone ->
                    NodeGroup.builder(zone, machine.toBuilder().label(Labels.ZONE, zone).build())
                        .maxSize(12)
                        .build())
            .toList();
    Sizing sizing =
        new ClusterSizer(CHECKER, ScaleUpPlanner.builder(CHECKER).build(), Limits.DEFAULT)
            .size(
                Headroom.of(empty).snapshot(),
                ScaleUpRequest.builder().pods(random.pendingPods()).groups(groups).build(),
                SHARE,
                List.of(Labels.ZONE, Labels.HOSTNAME));
    ScaleUpPlan plan = sizing.plan();
    assertThat(plan.groups()).allMatch(group -> group.newNodes() <= 12);

    ClusterSnapshot replay = Headroom.of(empty).snapshot();

    PlanReplay.on(replay, CHECKER).assertReplays(plan);
    NewVolumes.addTo(replay, plan.placements());
    assertThat(plan.newNodes())
        .allMatch(
            added ->
                added.utilization(Resources.CPU) <= SHARE
                    && added.utilization(Resources.MEMORY) <= SHARE);
    sizing
        .outages()
        .forEach(
            (label, report) ->
                assertThat(new OutageSimulator(CHECKER).each(replay, label).survivesAll())
                    .isEqualTo(report.survivesAll()));

    Path file = folder.resolve("planned.json");
    new PlannedCluster(
            List.of(), List.of(), "default", List.of(), new Manifests(List.of(), empty), plan)
        .save(file);
    ClusterSnapshot saved = Headroom.of(KubernetesReader.readCluster(file)).snapshot();
    for (Placement each : plan.placements()) {
      Pod read = saved.pod(each.pod().namespace(), each.pod().name()).orElseThrow();
      assertThat(read.nodeName()).isEqualTo(each.node());
      assertThat(read.labels()).isEqualTo(each.pod().labels());
      assertThat(rules(read.spec())).isEqualTo(rules(each.pod().spec()));
    }
    for (NewNode added : plan.newNodes()) {
      Node read = saved.node(added.node().name()).orElseThrow().node();
      assertThat(read.labels()).isEqualTo(added.node().labels());
      assertThat(read.allocatable()).isEqualTo(added.node().allocatable());
    }
  }

  private static List<@Nullable Object> rules(PodSpec spec) {
    return Arrays.asList(
        spec.requests(),
        spec.priority(),
        spec.hostPorts(),
        spec.nodeSelector(),
        spec.nodeAffinity(),
        spec.preferredNodes(),
        spec.tolerations(),
        spec.podAffinity(),
        spec.podAntiAffinity(),
        Set.copyOf(spec.preferredPods()),
        spec.spreadConstraints());
  }
}
