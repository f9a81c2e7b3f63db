package dev.headroom.estimator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.core.Cluster;
import dev.headroom.core.ClusterObject;
import dev.headroom.core.ClusterObjects;
import dev.headroom.core.DaemonSet;
import dev.headroom.core.LabelSelector;
import dev.headroom.core.Labels;
import dev.headroom.core.Node;
import dev.headroom.core.NodeGroup;
import dev.headroom.core.NodeLoad;
import dev.headroom.core.Owner;
import dev.headroom.core.Pod;
import dev.headroom.core.PodStatus;
import dev.headroom.core.Resources;
import dev.headroom.core.Workload;
import dev.headroom.estimator.fleet.AccurateEstimator;
import dev.headroom.estimator.fleet.ClusterMirror;
import dev.headroom.estimator.outage.OutageReport;
import dev.headroom.estimator.outage.OutageSimulator;
import dev.headroom.estimator.replicas.ReplicaEstimate;
import dev.headroom.estimator.replicas.ReplicaEstimator;
import dev.headroom.estimator.scaledown.ScaleDownPlan;
import dev.headroom.estimator.scaledown.ScaleDownPlanner;
import dev.headroom.estimator.scaledown.ScaleDownRequest;
import dev.headroom.estimator.scaleup.PackingMode;
import dev.headroom.estimator.scaleup.ScaleUpPlan;
import dev.headroom.estimator.scaleup.ScaleUpPlanner;
import dev.headroom.estimator.scaleup.ScaleUpRequest;
import dev.headroom.estimator.sets.SetEstimator;
import dev.headroom.predicates.LoadAwareArgs;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.snapshot.ClusterSnapshot;
import dev.headroom.snapshot.DeltaClusterSnapshot;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.IntSupplier;
import org.junit.jupiter.api.Test;

/**
 * Nodes have 8 CPUs, so their load may reach 5,239m. A pod that asks for 1 is estimated at 850m.
 */
class LoadAwareEstimatesTest {
  private static final Instant NOON = Instant.parse("2025-01-01T12:00:00Z");
  private static final String EXCEEDED = "node(s) cpu usage exceed threshold";
  private static final PredicateChecker CHECKER =
      PredicateChecker.builder()
          .loadAware(LoadAwareArgs.builder(InstantSource.fixed(NOON)).build())
          .build();
  private static final Pod WEB = Pod.builder("web").requests("cpu", "1", "memory", "1Gi").build();

  private final List<Node> nodes = new ArrayList<>();
  private final List<Pod> pods = new ArrayList<>();
  private final List<ClusterObject> objects = new ArrayList<>();

  private static Node node(String name) {
    return Node.builder(name).allocatable("cpu", "8", "memory", "32Gi").build();
  }

  /** Adds a node whose pods are alike but for what they use; each asks for only 100m. */
  private void add(String name, int systemMillis, int... podMillis) {
    nodes.add(node(name));
    Instant early = NOON.minusSeconds(3600);
    List<NodeLoad.PodUsage> shares = new ArrayList<>();
    for (int millis : podMillis) {
      Pod pod =
          Pod.builder(name + "-" + shares.size())
              .requests("cpu", "100m", "memory", "1Mi")
              .controller(new Owner("ReplicaSet", "app"))
              .nodeName(name)
              .status(new PodStatus(PodStatus.Phase.RUNNING, false, "", early, early, early, null))
              .build();
      pods.add(pod);
      shares.add(new NodeLoad.PodUsage("default", pod.name(), cpu(millis), true));
    }
    Resources usage = cpu(systemMillis + Arrays.stream(podMillis).sum());
    objects.add(NodeLoad.of(name, NOON, usage).withPods(shares));
  }

  @Test
  void whatADeletedPodUsedStaysWithItsNodeUntilTheNextReport() {
    add("n", 0, 4000);
    ClusterMirror mirror =
        ClusterMirror.of(Cluster.of(nodes, pods, objects.toArray(ClusterObject[]::new)));
    AccurateEstimator estimator = AccurateEstimator.of(mirror, CHECKER, InstantSource.fixed(NOON));
    IntSupplier published =
        () -> {
          mirror.publish();
          return estimator.maxReplicas(WEB, List.of(), Duration.ofMinutes(1));
        };
    mirror.removePod("default", "n-0");
    assertThat(published.getAsInt()).isEqualTo((5239 - 4000) / 850);
    mirror.put(pods.get(0));
    mirror.publish();
    assertThat(mirror.objects().list(NodeLoad.class)).isEqualTo(objects);
    mirror.removePod("default", "n-0");
    mirror.setObjects(ClusterObjects.of(NodeLoad.of("n", NOON, cpu(100))));
    assertThat(published.getAsInt()).isEqualTo((5239 - 100) / 850);
  }

  private static Resources cpu(long millis) {
    return Resources.NONE.with("cpu", millis);
  }

  private ClusterSnapshot snapshot() {
    return DeltaClusterSnapshot.of(Cluster.of(nodes, pods, objects.toArray(ClusterObject[]::new)));
  }

  @Test
  void fitCountsEachReplicasEstimate() {
    add("idle", 0);
    add("busy", 0, 3540);
    ReplicaEstimate estimate = new ReplicaEstimator(CHECKER).estimate(snapshot(), WEB);
    assertThat(estimate.nodes()).isEqualTo(Map.of("idle", 6, "busy", 1));
    assertThat(estimate.reasons()).isEqualTo(Map.of(EXCEEDED, 2));
  }

  @Test
  void setsShareTheLoad() {
    add("idle", 0);
    List<Workload> set = List.of(Workload.of(WEB, 1), Workload.of(WEB.named("other"), 2));
    assertThat(new SetEstimator(CHECKER).estimate(snapshot(), set).sets()).isEqualTo(2);
  }

  @Test
  void aNewNodeStartsFromItsDaemonSetsEstimates() {
    add("hot", 5000);
    Pod agent =
        Pod.builder("agent")
            .requests("cpu", "2", "memory", "1Mi")
            .controller(new Owner("DaemonSet", "agent"))
            .build();
    objects.add(new DaemonSet(agent));
    ScaleUpRequest request =
        ScaleUpRequest.builder()
            .workloads(List.of(Workload.of(WEB, 12)))
            .groups(List.of(NodeGroup.builder("g", node("template")).build()))
            .build();
    // 1,700m leaves room for four pods, where requests would allow six.
    for (PackingMode mode : List.of(PackingMode.firstFit(), PackingMode.scheduler())) {
      ScaleUpPlan plan =
          ScaleUpPlanner.builder(CHECKER).packing(mode).build().plan(snapshot(), request);
      assertThat(plan.newNodes()).hasSize(3);
      assertThat(plan.placements()).hasSize(12).noneMatch(each -> each.node().equals("hot"));
    }
  }

  @Test
  void podsOfDifferentClassesAreNotGrouped() {
    Pod free = WEB.toBuilder().label("koordinator.sh/priority-class", "koord-free").build();
    List<Pod> pending = new ArrayList<>(List.of(free.named("free")));
    pending.addAll(Workload.of(WEB, 7).pods());
    assertThat(
            Headroom.of(Cluster.of(nodes, pods), CHECKER).binpack(pending, node("t")).nodeCount())
        .isEqualTo(2);
  }

  private ScaleDownPlan scaleDown(PredicateChecker checker) {
    LabelSelector first = LabelSelector.of(Labels.HOSTNAME, "a");
    return new ScaleDownPlanner(checker)
        .plan(snapshot(), ScaleDownRequest.builder().candidates(first).build());
  }

  @Test
  void scaleDownMovesEachPodWithItsOwnLoad() {
    add("a", 0, 100, 3000, 100);
    add("b", 4000);
    add("c", 2000);
    assertThat(scaleDown(CHECKER).removable())
        .flatExtracting(ScaleDownPlan.Removal::moves)
        .extracting(move -> move.pod().name() + " to " + move.node())
        .containsExactlyInAnyOrder("a-0 to b", "a-1 to c", "a-2 to b");
  }

  @Test
  void scaleDownKeepsANodeWhoseLoadFitsNowhere() {
    add("a", 0, 2000, 2000);
    add("b", 2000);
    assertThat(scaleDown(PredicateChecker.standard()).removable()).hasSize(1);
    assertThat(scaleDown(CHECKER).removable()).isEmpty();
    assertThat(scaleDown(CHECKER).blocked().get(0).reason()).contains(EXCEEDED);
  }

  @Test
  void anOutageStrandsThePodWhoseLoadFitsNowhereAndRecoversIt() {
    add("a", 0, 100, 3000, 100);
    add("b", 3000);
    OutageReport.Scenario scenario =
        new OutageSimulator(CHECKER)
            .withRecovery(
                ScaleUpPlanner.builder(CHECKER).build(),
                List.of(NodeGroup.builder("g", node("template")).build()),
                NOON)
            .lose(snapshot(), "a", LabelSelector.of(Labels.HOSTNAME, "a"))
            .scenarios()
            .get(0);
    assertThat(scenario.moves()).hasSize(2);
    assertThat(scenario.stranded()).extracting(each -> each.pod().name()).containsExactly("a-1");
    assertThat(scenario.stranded().get(0).reasons()).containsEntry(EXCEEDED, 1);
    assertThat(scenario.recovery().orElseThrow().newNodes()).hasSize(1);
  }
}
