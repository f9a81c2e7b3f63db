package dev.headroom.estimator.timeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.core.ClaimSpec;
import dev.headroom.core.Cluster;
import dev.headroom.core.Controller;
import dev.headroom.core.LabelSelector;
import dev.headroom.core.Labels;
import dev.headroom.core.Node;
import dev.headroom.core.NodeGroup;
import dev.headroom.core.Owner;
import dev.headroom.core.Pod;
import dev.headroom.core.PodVolume;
import dev.headroom.core.Share;
import dev.headroom.core.StorageClass;
import dev.headroom.core.UpdateStrategy;
import dev.headroom.core.Workload;
import dev.headroom.fixtures.RandomCluster;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.snapshot.ClusterSnapshot;
import dev.headroom.snapshot.DeltaClusterSnapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** What holds of any rollout or drain, on random clusters. */
class TimelinePropertyTest {
  private static final PredicateChecker CHECKER = PredicateChecker.standard();

  /** Gives each pod one of three controllers. */
  private static Cluster owned(RandomCluster random, int nodes) {
    Cluster cluster = random.cluster(nodes);
    List<Pod> pods = new ArrayList<>(cluster.pods());
    pods.replaceAll(
        pod ->
            pod.isDaemon()
                ? pod
                : pod.toBuilder()
                    .controller(new Owner(Controller.REPLICA_SET, "set" + random.between(0, 2)))
                    .build());
    return new Cluster(cluster.nodes(), pods, cluster.objects(), List.of());
  }

  private static List<Object> contents(ClusterSnapshot snapshot) {
    List<Object> all = new ArrayList<>(List.of(snapshot.objects(), snapshot.nominatedPods()));
    snapshot.nodes().forEach(node -> all.addAll(List.of(node.node(), node.pods())));
    return all;
  }

  @Property(tries = 60, seed = "1")
  void aRolloutStaysWithinItsLimitsAndLeavesNoTrace(@ForAll long seed) {
    RandomCluster random = new RandomCluster(seed);
    Cluster cluster = random.cluster();
    ClusterSnapshot snapshot = DeltaClusterSnapshot.of(cluster);
    Pod template =
        random.pod().toBuilder()
            .name("rolled")
            .nodeName("")
            .controller(new Owner(Controller.REPLICA_SET, "rolled"))
            .build();
    int replicas = 0;
    for (int wanted = random.between(1, 8); replicas < wanted; replicas++) {
      Pod old = template.named("old-" + replicas);
      List<String> feasible = CHECKER.explain(snapshot, old).feasibleNodes();
      if (feasible.isEmpty()) {
        break;
      }
      snapshot.forceAddPod(old, random.pick(feasible));
    }
    int surge = random.between(0, 2);
    int unavailable = random.between(surge == 0 ? 1 : 0, 2);
    Controller applied =
        Controller.of(Workload.of(template, replicas))
            .withStrategy(UpdateStrategy.rolling(Share.of(surge), Share.of(unavailable)));
    RolloutRequest request = RolloutRequest.of(List.of(applied));
    List<Object> before = contents(snapshot);

    RolloutResult result = new RolloutSimulator(CHECKER).simulate(snapshot, request);

    RolloutResult.Rollout rollout = result.workloads().get(0);
    assertThat(rollout.peak()).isLessThanOrEqualTo(replicas + surge);
    assertThat(rollout.progress()).hasSize(rollout.steps() + 1);
    int pods = replicas;
    for (RolloutResult.Progress step : rollout.progress()) {
      pods += step.created() - step.deleted();
      assertThat(step.old() + step.fresh() + step.pending()).isEqualTo(pods);
    }
    assertThat(rollout.progress().get(rollout.steps()).fresh()).isEqualTo(rollout.updated());
    assertThat(rollout.fewestAvailable()).isGreaterThanOrEqualTo(replicas - unavailable);
    assertThat(rollout.completes())
        .isEqualTo(rollout.updated() == replicas && rollout.available() == replicas);
    assertThat(contents(snapshot)).isEqualTo(before);
    assertThat(new RolloutSimulator(CHECKER).simulate(snapshot, request)).isEqualTo(result);
  }

  @Property(tries = 60, seed = "1")
  void anUpgradeAccountsForEveryNodeAndLeavesNoTrace(@ForAll long seed) {
    RandomCluster random = new RandomCluster(seed);
    Cluster cluster = owned(random, random.between(1, 8));
    ClusterSnapshot snapshot = DeltaClusterSnapshot.of(cluster);
    int surge = random.between(0, 2);
    Upgrade upgrade = Upgrade.of(surge, random.between(surge == 0 ? 1 : 0, 2), List.of());
    DrainRequest request =
        DrainRequest.of(LabelSelector.EVERYTHING).withPendingPods(cluster.pendingPods());
    List<Object> before = contents(snapshot);

    DrainResult result = new DrainSimulator(CHECKER).simulate(snapshot, request.replacing(upgrade));

    List<String> replaced = result.waves().stream().flatMap(wave -> wave.nodes().stream()).toList();
    List<String> stuck =
        result.blockers().stream().map(DrainResult.Blocker::node).distinct().toList();
    assertThat(Stream.concat(replaced.stream(), stuck.stream()))
        .containsExactlyInAnyOrderElementsOf(result.nodes());
    assertThat(result.peakNodes()).isLessThanOrEqualTo(cluster.nodes().size() + surge);
    assertThat(contents(snapshot)).isEqualTo(before);
    result
        .leastSurge()
        .ifPresent(
            least -> {
              DrainRequest again =
                  request.replacing(Upgrade.of(least, least == 0 ? 1 : 0, List.of()));
              assertThat(new DrainSimulator(CHECKER).simulate(snapshot, again).passes()).isTrue();
            });
  }

  @Test
  void twoUnavailableNodesThatPassDoNotShowThatOneDoes() {
    anUpgradeAccountsForEveryNodeAndLeavesNoTrace(128);
  }

  @Test
  void aNewVolumeStaysInTheZoneWhereItsPodFirstLanded() {
    Pod pod =
        Pod.builder("db-0")
            .controller(new Owner(Controller.STATEFUL_SET, "db"))
            .editSpec(
                spec ->
                    spec.volume(
                        new PodVolume.OwnClaim("data", ClaimSpec.of("zonal", "1Gi"), false)))
            .build();
    Node old = Node.builder("old").label(Labels.ZONE, "a").allocatable("pods", "9").build();
    NodeGroup elsewhere =
        NodeGroup.builder("b", old.toBuilder().label(Labels.ZONE, "b").build()).build();
    ClusterSnapshot snapshot =
        DeltaClusterSnapshot.of(
            Cluster.of(List.of(old), List.of(), StorageClass.of("zonal", "disk")));
    DrainRequest request =
        DrainRequest.of(LabelSelector.EVERYTHING)
            .withPendingPods(List.of(pod))
            .replacing(new Upgrade(Share.of(1), Share.NONE, List.of(), List.of(elsewhere)));

    assertThat(new DrainSimulator(CHECKER).simulate(snapshot, request).aftermath().pending())
        .singleElement()
        .satisfies(
            left ->
                assertThat(left.reasons())
                    .containsOnlyKeys("node(s) didn't match PersistentVolume's node affinity"));
  }
}
