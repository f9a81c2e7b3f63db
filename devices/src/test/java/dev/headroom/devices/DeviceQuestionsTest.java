package dev.headroom.devices;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.core.Cluster;
import dev.headroom.core.ClusterObject;
import dev.headroom.core.DaemonSet;
import dev.headroom.core.DeviceClaim;
import dev.headroom.core.DeviceClaim.Alternative;
import dev.headroom.core.DeviceTaintRule;
import dev.headroom.core.Features;
import dev.headroom.core.LabelSelector;
import dev.headroom.core.Labels;
import dev.headroom.core.Node;
import dev.headroom.core.NodeGroup;
import dev.headroom.core.NodeSelector;
import dev.headroom.core.Owner;
import dev.headroom.core.Pod;
import dev.headroom.core.PodResourceClaims;
import dev.headroom.core.PodStatus;
import dev.headroom.core.Requirement;
import dev.headroom.core.ResourceClaim;
import dev.headroom.core.ResourceClaimTemplate;
import dev.headroom.core.ResourceQuota;
import dev.headroom.core.ResourceSlice;
import dev.headroom.core.Resources;
import dev.headroom.core.Taint;
import dev.headroom.core.Workload;
import dev.headroom.estimator.Headroom;
import dev.headroom.estimator.Unplaced;
import dev.headroom.estimator.replicas.ReplicaEstimate;
import dev.headroom.estimator.replicas.ReplicaEstimator;
import dev.headroom.estimator.scaledown.ScaleDownPlan;
import dev.headroom.estimator.scaleup.NodeGroups;
import dev.headroom.estimator.scaleup.ScaleUpPlan;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.predicates.ScoringStrategy;
import dev.headroom.snapshot.ClusterSnapshot;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Devices in each question. */
class DeviceQuestionsTest {
  private static final ResourceClaimTemplate TWO = Gpus.template(DeviceClaim.of("gpu", 2));
  private static final ResourceSlice FAR =
      new ResourceSlice(
          "far", Gpus.DRIVER, "far", 1, 1, ResourceSlice.Reach.ALL, Gpus.devices(1), Map.of());
  private static final List<Node> NODES = List.of(Gpus.node("a"), Gpus.node("b"));

  private static Headroom of(List<Node> nodes, List<Pod> pods, ClusterObject... more) {
    return Headroom.of(
        Cluster.of(
            nodes,
            pods,
            Stream.concat(Stream.of(Gpus.CLASS), Stream.of(more)).toArray(ClusterObject[]::new)));
  }

  private static Pod running(String name, String node, String template, String claim) {
    return Pod.builder(name)
        .nodeName(node)
        .controller(new Owner("ReplicaSet", "web"))
        .editSpec(
            spec ->
                spec.trait(
                    new PodResourceClaims(
                        List.of(new PodResourceClaims.Entry(template, claim)), "")))
        .build();
  }

  private static ResourceClaim holding(String pool, boolean freedWithPods) {
    ResourceClaim.Result device =
        new ResourceClaim.Result("gpu", Gpus.DRIVER, pool, "gpu-0", false, null);
    NodeSelector nodes =
        pool.equals("far") ? null : NodeSelector.of(Requirement.in(Labels.HOSTNAME, pool));
    return new ResourceClaim(
        "default",
        "c",
        DeviceClaim.of("gpu", 1),
        new ResourceClaim.Allocation(List.of(device), nodes),
        List.of("p"),
        freedWithPods,
        false);
  }

  private static List<Unplaced> strandedWithoutA(Headroom headroom) {
    return headroom.outages(Labels.HOSTNAME).scenarios().stream()
        .filter(each -> each.lostNodes().equals(List.of("a")))
        .findFirst()
        .orElseThrow()
        .stranded();
  }

  @Test
  void aReplacementGetsTheDevicesThatItsPodFrees() {
    List<Pod> pods = List.of(running("p", "a", "t", "c"));
    ResourceClaimTemplate one = Gpus.template(DeviceClaim.of("gpu", 1));
    assertThat(of(NODES, pods, FAR, one, holding("far", true)).fit(Gpus.pod("new")).replicas())
        .isZero();
    assertThat(strandedWithoutA(of(NODES, pods, FAR, one, holding("far", true)))).isEmpty();
    assertThat(strandedWithoutA(of(NODES, pods, FAR, one, holding("far", false)))).hasSize(1);
  }

  @Test
  void aSharedClaimMovesOnlyOnceItsLastPodHasGone() {
    List<Pod> pods = List.of(running("p", "a", "", "c"), running("q", "a", "", "c"));
    ResourceSlice a = Gpus.slice("a", 1);
    assertThat(strandedWithoutA(of(NODES, pods, a, Gpus.slice("b", 1), holding("a", true))))
        .isEmpty();
    assertThat(strandedWithoutA(of(NODES, pods, a, Gpus.slice("b", 1), holding("a", false))))
        .hasSize(2);
    assertThat(strandedWithoutA(of(NODES, pods, a, holding("a", true)))).hasSize(2);
  }

  @Test
  void aSharedClaimHasRoomFor256Pods() {
    List<Node> nodes = List.of(Gpus.node("a"), Gpus.node("b"), Gpus.node("c"));
    Pod pod = running("p", "a", "", "c");
    ReplicaEstimate estimate =
        of(nodes, List.of(pod), FAR, holding("far", true)).fit(pod.replacement());
    assertThat(estimate.replicas()).isEqualTo(255);
    assertThat(estimate.reasons()).containsKey("resourceclaim in use");
  }

  @Test
  void aNodeGoesOnlyIfItsPodsFindDevices() {
    List<Pod> pods = List.of(running("p", "a", "t", ""), running("q", "b", "t", ""));
    assertThat(
            of(NODES, pods, TWO, Gpus.slice("a", 3), Gpus.slice("b", 3))
                .scaleDown(List.of())
                .removable())
        .isEmpty();
    assertThat(
            of(NODES, pods, TWO, Gpus.slice("a", 3), Gpus.slice("b", 4))
                .scaleDown(List.of())
                .removable())
        .map(ScaleDownPlan.Removal::node)
        .containsExactly("a");
  }

  @Test
  void aNewNodeHasTheDevicesOfItsGroupLessItsDaemons() {
    ResourceSlice slice = Gpus.slice("a", 6);
    List<Node> nodes = List.of(Gpus.node("a").toBuilder().resourceSlices(List.of(slice)).build());
    List<NodeGroup> groups = NodeGroups.infer(nodes);
    List<NodeGroup> written =
        List.of(
            NodeGroup.builder("gpu", Gpus.node("gpu"))
                .members(LabelSelector.of("pool", "gpu"))
                .build());
    List<Pod> pods = Workload.of(Gpus.pod("p"), 15).pods();
    assertThat(of(nodes, List.of(), TWO, slice).scaleUp(pods, groups).newNodes()).hasSize(4);
    assertThat(of(nodes, List.of(), TWO, slice).scaleUp(pods, written).newNodes()).hasSize(4);
    assertThat(
            of(nodes, List.of(), TWO, slice, new DaemonSet(Gpus.pod("agent")))
                .scaleUp(pods, groups)
                .newNodes())
        .hasSize(6);
  }

  @Test
  void theLowerBoundAddsUpTheDevicesOfUnlikePods() {
    Node template =
        Gpus.node("gpu").toBuilder().resourceSlices(List.of(Gpus.slice("any", 8))).build();
    List<Pod> pods =
        IntStream.range(1, 13)
            .mapToObj(
                i -> Gpus.pod("p" + i).toBuilder().requests("memory", "0", "cpu", i + "m").build())
            .toList();
    ScaleUpPlan plan =
        of(List.of(), List.of(), TWO)
            .scaleUp(pods, List.of(NodeGroup.builder("gpu", template).build()));
    assertThat(plan.newNodes()).hasSize(3);
    assertThat(plan.lowerBound()).isEqualTo(3);
  }

  @Test
  void preemptionFreesRoomButNoDevices() {
    Pod urgent = Gpus.pod("urgent").toBuilder().editSpec(spec -> spec.priority(10)).build();
    List<Pod> pods = List.of(running("p", "a", "t", "").toBuilder().requests("cpu", "64").build());
    ReplicaEstimator estimator = new ReplicaEstimator(PredicateChecker.standard().preempting());
    assertThat(
            estimator
                .estimate(of(NODES, pods, TWO, Gpus.slice("a", 2)).snapshot(), urgent)
                .replicas())
        .isZero();
    assertThat(of(NODES, pods, TWO, Gpus.slice("a", 4)).fit(urgent).replicas()).isZero();
    // Once the victim has gone for its CPU, its devices are free for the second replica.
    assertThat(
            estimator
                .estimate(of(NODES, pods, TWO, Gpus.slice("a", 4)).snapshot(), urgent)
                .replicas())
        .isEqualTo(2);
  }

  @Test
  void devicesServeAResourceWhereNoneIsAllocatable() {
    List<Node> nodes =
        List.of(
            Gpus.node("a"),
            Gpus.node("b").toBuilder().allocatable("example.com/gpu", "1").build(),
            Gpus.node("c"));
    Pod pod = Pod.builder("p").requests("example.com/gpu", "1").build();
    ReplicaEstimate estimate =
        of(nodes, List.of(), Gpus.NEWER, Gpus.slice("a", 2), Gpus.slice("b", 8)).fit(pod);
    assertThat(estimate.nodes()).isEqualTo(Map.of("a", 2, "b", 1));
    assertThat(estimate.reasons())
        .isEqualTo(Map.of("cannot allocate all claims", 2, "Insufficient example.com/gpu", 1));
    assertThat(of(nodes, List.of(), Gpus.slice("a", 2)).fit(pod).nodes()).isEqualTo(Map.of("b", 1));
  }

  @Test
  void aResourceThatDevicesServeIsScoredByThem() {
    PredicateChecker checker =
        PredicateChecker.builder()
            .scoringStrategy(
                new ScoringStrategy(
                    ScoringStrategy.Type.MOST_ALLOCATED, Map.of("example.com/gpu", 1), Map.of()))
            .build();
    ClusterSnapshot snapshot =
        of(
                NODES,
                List.of(),
                Gpus.NEWER,
                Gpus.slice("a", 4),
                Gpus.slice("b", 4),
                holding("b", false))
            .snapshot();
    assertThat(checker.score(snapshot, Pod.builder("p").requests("example.com/gpu", "1").build()))
        .map(each -> each.node() + each.byPlugin().get("NodeResourcesFit"))
        .containsExactly("b50", "a25");
  }

  @Test
  void anEarlierAlternativeScoresHigherFrom135() {
    ResourceClaimTemplate template =
        Gpus.template(
            new DeviceClaim(
                List.of(
                    new DeviceClaim.Request(
                        "r",
                        Stream.of(2, 1)
                            .map(
                                count ->
                                    new Alternative(
                                        "by" + count,
                                        "gpu",
                                        List.of(),
                                        count,
                                        false,
                                        List.of(),
                                        Map.of()))
                            .toList())),
                List.of()));
    for (int minor : new int[] {34, 35}) {
      ClusterSnapshot snapshot =
          of(
                  NODES,
                  List.of(),
                  new Features(minor, Map.of()),
                  template,
                  Gpus.slice("a", 2),
                  Gpus.slice("b", 1))
              .snapshot();
      assertThat(PredicateChecker.standard().score(snapshot, Gpus.pod("p")))
          .map(each -> each.byPlugin().getOrDefault("DynamicResources", 0L))
          .isEqualTo(minor == 34 ? List.of(0L, 0L) : List.of(200L, 174L));
    }
  }

  @Test
  void aNominatedPodHoldsNoDevices() {
    Pod nominated =
        Gpus.pod("first").toBuilder().status(PodStatus.PENDING.nominatedTo("a")).build();
    assertThat(
            of(NODES, List.of(nominated), TWO, Gpus.slice("a", 2))
                .explain(Gpus.pod("p"))
                .feasibleNodes())
        .containsExactly("a");
  }

  @Test
  void aQuotaCountsDevicesByClass() {
    ResourceQuota quota =
        new ResourceQuota(
            "default",
            "q",
            Resources.of("gpu.deviceclass.resource.k8s.io/devices", "6"),
            null,
            List.of());
    assertThat(
            of(NODES, List.of(), TWO, Gpus.slice("a", 16), holding("a", false), quota)
                .fit(Gpus.pod("p"))
                .replicas())
        .isEqualTo(2);
  }

  @Test
  void aTaintRuleBarsTheDevicesThatItNames() {
    DeviceTaintRule rule = new DeviceTaintRule("r", "", "a", "gpu-0", Taint.noSchedule("sick", ""));
    assertThat(
            of(NODES, List.of(), Gpus.NEWER, TWO, rule, Gpus.slice("a", 2), Gpus.slice("b", 2))
                .fit(Gpus.pod("p"))
                .nodes())
        .containsOnlyKeys("b");
  }

  @Test
  void aHopelessSearchAmongLikeDevicesEndsAtOnce() {
    ResourceClaimTemplate template = Gpus.template(DeviceClaim.of("gpu", 32));
    Pod pod =
        Pod.builder("p")
            .editSpec(spec -> spec.trait(PodResourceClaims.fromTemplates("t", "t")))
            .build();
    assertThat(of(NODES, List.of(), template, Gpus.slice("a", 63)).explain(pod).reasons())
        .isEqualTo(Map.of("cannot allocate all claims", 2));
  }

  @Test
  void aSearchThatHitsItsLimitSaysSoAndRefuses() {
    List<DeviceClaim.Request> requests =
        Stream.of("r", "s")
            .map(name -> new DeviceClaim.Request(name, List.of(Gpus.exactly(16))))
            .toList();
    ResourceClaimTemplate template =
        Gpus.template(
            new DeviceClaim(
                requests,
                List.of(new DeviceClaim.Constraint(List.of(), Gpus.DRIVER + "/index", true))));
    ReplicaEstimate estimate =
        of(NODES, List.of(), Gpus.NEWER, template, Gpus.slice("a", 31)).fit(Gpus.pod("p"));
    assertThat(estimate.replicas()).isZero();
    assertThat(estimate.reasons())
        .containsEntry("the search for devices stopped at Headroom's limit", 1);
  }
}
