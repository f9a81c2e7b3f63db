package dev.headroom.devices;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.core.Cluster;
import dev.headroom.core.DeviceClaim;
import dev.headroom.core.Features;
import dev.headroom.core.Node;
import dev.headroom.core.NodeGroup;
import dev.headroom.core.Pod;
import dev.headroom.core.PodResourceClaims;
import dev.headroom.core.ResourceClaimTemplate;
import dev.headroom.core.ResourceSlice;
import dev.headroom.core.Workload;
import dev.headroom.devices.internal.pools.Reservation;
import dev.headroom.estimator.Headroom;
import dev.headroom.estimator.replicas.ReplicaEstimate;
import dev.headroom.estimator.replicas.ReplicaEstimator;
import dev.headroom.estimator.scaleup.ScaleUpPlan;
import dev.headroom.predicates.Explanation;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.predicates.Refusal;
import dev.headroom.reference.NaiveReference;
import dev.headroom.snapshot.BasicClusterSnapshot;
import dev.headroom.snapshot.ClusterSnapshot;
import dev.headroom.snapshot.DeltaClusterSnapshot;
import dev.headroom.snapshot.NodeInfo;
import dev.headroom.snapshot.internal.index.Indexes;
import dev.headroom.testkit.PlanReplay;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

/** The shortcuts for devices, against the long ways. */
class DevicesPropertyTest {
  private static final PredicateChecker CHECKER = PredicateChecker.standard();
  private static final NaiveReference NAIVE = new NaiveReference(CHECKER);

  @Property(tries = 600, seed = "1", shrinking = ShrinkingMode.OFF)
  void theSearchTakesTheFirstDevicesThatCanDo(@ForAll Random seed) {
    RandomDevices random = new RandomDevices(seed.nextLong());
    List<List<DeviceClaim>> shapes =
        Stream.generate(() -> Stream.generate(random::claim).limit(random.pick(1, 1, 2)).toList())
            .limit(3)
            .toList();
    shapes.stream()
        .flatMap(List::stream)
        .forEach(
            claim ->
                random.objects.add(new ResourceClaimTemplate("default", claim.toString(), claim)));
    random.nodes.replaceAll(node -> node.toBuilder().allocatable("pods", "100").build());
    ClusterSnapshot snapshot = DeltaClusterSnapshot.of(random.cluster());
    NaiveAllocator naive = new NaiveAllocator(snapshot.objects());
    for (int i = 0; i < 8; i++) {
      List<DeviceClaim> claims = shapes.get(random.random.nextInt(shapes.size()));
      Pod pod =
          Pod.builder("p" + i)
              .editSpec(
                  spec ->
                      spec.trait(
                          PodResourceClaims.fromTemplates(
                              claims.stream().map(Object::toString).toArray(String[]::new))))
              .build();
      Node node = random.pick(random.nodes.toArray(Node[]::new));
      List<String> expected = naive.allocate(claims, node);
      assertThat(CHECKER.check(snapshot, pod, node.name()).map(Refusal::reasons))
          .isEqualTo(
              expected == null
                  ? Optional.of(List.of("cannot allocate all claims"))
                  : Optional.empty());
      if (expected != null) {
        snapshot.forceAddPod(pod, node.name());
        Reservation taken =
            (Reservation) Indexes.of(snapshot).node(node.name()).newest().assumed().get(0);
        assertThat(taken.own()).map(each -> each.pool() + "/" + each.device()).isEqualTo(expected);
      }
    }
  }

  @Property(tries = 300, seed = "2", shrinking = ShrinkingMode.OFF)
  void countingEqualsPlacingOneByOne(@ForAll Random seed) {
    RandomDevices random = new RandomDevices(seed.nextLong());
    random.objects.add(new Features(random.pick(34, 36, 36), Map.of()));
    Pod pod = random.pod("p");
    Cluster cluster = random.cluster();
    NaiveReference.Replicas expected = NAIVE.replicas(BasicClusterSnapshot.of(cluster), pod, 1000);
    ClusterSnapshot snapshot = DeltaClusterSnapshot.of(cluster);
    for (int time = 0; time < 2; time++) {
      ReplicaEstimate estimate = new ReplicaEstimator(CHECKER).estimate(snapshot, pod);
      assertThat(estimate.nodes()).isEqualTo(expected.nodes());
      assertThat(estimate.reasons()).isEqualTo(expected.reasons());
    }
  }

  @Property(tries = 100, seed = "3", shrinking = ShrinkingMode.OFF)
  void theIndexFollowsForksRemovalsAndNewNodes(@ForAll Random seed) {
    RandomDevices random = new RandomDevices(seed.nextLong());
    List<Pod> shapes = List.of(random.pod("a"), random.pod("b"), random.pod("c"));
    random.objects.add(Gpus.template(DeviceClaim.of("gpu", 1)));
    ReplicaEstimator estimator = new ReplicaEstimator(CHECKER);
    Node template =
        Gpus.node("new").toBuilder()
            .resourceSlices(List.of(random.slice("n0", ResourceSlice.Reach.ALL)))
            .build();
    ClusterSnapshot delta = DeltaClusterSnapshot.of(random.cluster());
    ClusterSnapshot basic = BasicClusterSnapshot.of(random.cluster());
    for (int step = 0; step < 30; step++) {
      Pod pod = shapes.get(step % shapes.size()).named("p" + step);
      Explanation expected = CHECKER.explain(basic, pod);
      assertThat(CHECKER.explain(delta, pod)).isEqualTo(expected);
      assertThat(CHECKER.score(delta, pod)).isEqualTo(CHECKER.score(basic, pod));
      // The basic snapshot is copied for this, so its counts are made afresh.
      assertThat(estimator.estimate(delta, Gpus.pod("one")))
          .isEqualTo(estimator.estimate(basic, Gpus.pod("one")));
      NodeInfo node = random.pick(basic.nodes().toArray(NodeInfo[]::new));
      Node added = template.named("new-" + step);
      int action = random.random.nextInt(12);
      for (ClusterSnapshot each : List.of(delta, basic)) {
        if (action == 0) {
          each.fork();
        } else if (action == 1 && each.forkDepth() > 0) {
          each.revert();
        } else if (action == 2) {
          each.addNode(added);
        } else if (action == 3 && each.nodeCount() > 1) {
          each.removeNode(node.name());
        } else if (action == 4) {
          each.updateNode(node.node().toBuilder().label("step", "" + step).build());
        } else if (action < 7 && node.podCount() > 0) {
          each.removePod("default", node.pods().get(0).name());
        } else if (expected.feasibleNodes().contains(node.name())) {
          each.forceAddPod(pod, node.name());
        }
      }
      delta = action == 11 && delta.forkDepth() == 0 ? delta.branch() : delta;
    }
  }

  @Property(tries = 100, seed = "4", shrinking = ShrinkingMode.OFF)
  void aScaleUpPlanReplays(@ForAll Random seed) {
    RandomDevices random = new RandomDevices(seed.nextLong());
    List<Pod> pods =
        Stream.of("a", "b", "c")
            .map(random::pod)
            .flatMap(pod -> Workload.of(pod, 6).pods().stream())
            .toList();
    List<NodeGroup> groups =
        Stream.of("one", "two")
            .map(
                name ->
                    NodeGroup.builder(
                            name,
                            Gpus.node(name).toBuilder()
                                .resourceSlices(
                                    List.of(random.slice("n0", ResourceSlice.Reach.ALL)))
                                .build())
                        .build())
            .toList();
    ScaleUpPlan plan = Headroom.of(random.cluster()).scaleUp(pods, groups);
    assertThat(plan.lowerBound()).isLessThanOrEqualTo(plan.newNodes().size());
    PlanReplay.on(random.cluster(), PredicateChecker.standard()).assertReplays(plan);
  }
}
