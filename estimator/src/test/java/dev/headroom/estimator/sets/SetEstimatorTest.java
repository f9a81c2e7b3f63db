package dev.headroom.estimator.sets;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.core.Cluster;
import dev.headroom.core.ClusterObject;
import dev.headroom.core.Node;
import dev.headroom.core.Pod;
import dev.headroom.core.PodSpec;
import dev.headroom.core.ResourceQuota;
import dev.headroom.core.Resources;
import dev.headroom.core.Workload;
import dev.headroom.estimator.Limits;
import dev.headroom.estimator.Naive;
import dev.headroom.estimator.Questions;
import dev.headroom.estimator.RandomScheduling;
import dev.headroom.estimator.StopReason;
import dev.headroom.estimator.TestCheckers;
import dev.headroom.estimator.quota.QuotaLimit;
import dev.headroom.fixtures.RandomCluster;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.reference.NaiveReference;
import dev.headroom.snapshot.BasicClusterSnapshot;
import dev.headroom.snapshot.ClusterSnapshot;
import dev.headroom.snapshot.DeltaClusterSnapshot;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class SetEstimatorTest {
  private static final SetEstimator ESTIMATOR = new SetEstimator(PredicateChecker.standard());
  private static final Workload WEB =
      Workload.of(Pod.builder("web").requests("cpu", "1").build(), 2);
  private static final Workload DB = Workload.of(Pod.builder("db").requests("cpu", "3").build(), 1);

  private static ClusterSnapshot cluster(String cpus, String slots, ClusterObject... objects) {
    Node node = Node.builder("a").allocatable("cpu", cpus, "pods", slots).build();
    return DeltaClusterSnapshot.of(Cluster.of(List.of(node, node.named("b")), List.of(), objects));
  }

  @Test
  void namesTheComponentThatFindsNoNode() {
    SetEstimate estimate = ESTIMATOR.estimate(cluster("7", "110"), List.of(WEB, DB));
    assertThat(estimate.sets()).isEqualTo(2);
    assertThat(estimate.blocked()).contains(DB);
    assertThat(estimate.reasons()).containsExactly(entry("Insufficient cpu", 2));
    assertThat(estimate.quota()).isEmpty();
  }

  @Test
  void findsASetThatFitsOnlyInAnotherOrder() {
    Node four = Node.builder("a").allocatable("cpu", "4", "pods", "9").build();
    Node three = Node.builder("b").allocatable("cpu", "3", "pods", "9").build();
    Workload pair = Workload.of(Pod.builder("pair").requests("cpu", "2").build(), 2);
    ClusterSnapshot cluster = DeltaClusterSnapshot.of(Cluster.of(List.of(four, three), List.of()));

    assertThat(ESTIMATOR.estimate(cluster, List.of(DB, pair)).sets()).isEqualTo(1);
  }

  @Test
  void namesTheQuotaThatBinds() {
    ResourceQuota quota =
        new ResourceQuota("default", "team", Resources.of("pods", "7"), null, List.of());
    SetEstimate estimate = ESTIMATOR.estimate(cluster("100", "110", quota), List.of(WEB, DB));
    assertThat(estimate.sets()).isEqualTo(2);
    assertThat(estimate.quota().map(QuotaLimit::quota)).contains("default/team");
    assertThat(estimate.stoppedBy()).isEmpty();
  }

  @Test
  void countsMoreSetsThanItCouldPlaceOneByOne() {
    assertThat(ESTIMATOR.estimate(cluster("500M", "2G"), List.of(WEB, DB)).sets())
        .isEqualTo(200_000_000);
  }

  @Test
  void aSetOfNothingHasNoEnd() {
    SetEstimate estimate =
        ESTIMATOR.estimate(cluster("1", "1"), List.of(Workload.of(DB.template(), 0)));
    assertThat(estimate.sets()).isEqualTo(Integer.MAX_VALUE);
    assertThat(estimate.stoppedBy()).contains(StopReason.REPLICA_LIMIT);
  }

  @Test
  void saysWhenTimeRanOut() {
    Limits limits = Limits.DEFAULT.withMaxTime(Duration.ZERO, InstantSource.fixed(Instant.EPOCH));
    SetEstimate estimate =
        new SetEstimator(PredicateChecker.standard(), limits)
            .estimate(cluster("7", "9"), List.of(WEB));
    assertThat(estimate.stoppedBy()).contains(StopReason.TIME_LIMIT);
    assertThat(estimate.blocked()).isEmpty();
  }

  @Property(seed = "1", tries = 1500)
  void equalsPodByPodPlacementAndLeavesNoTrace(@ForAll long seed) {
    RandomCluster random = new RandomCluster(seed);
    Cluster cluster = new RandomScheduling(random).measured(random.cluster());
    PredicateChecker checker = TestCheckers.pick(random);
    boolean plain = random.chance(0.3);
    List<Workload> set = new ArrayList<>();
    for (int i = random.between(1, 3); i > 0; i--) {
      Pod pod = random.pod();
      PodSpec small = PodSpec.builder().requests("cpu", random.between(1, 4) + "00m").build();
      set.add(
          Workload.of(
              plain || random.chance(0.3) ? pod.toBuilder().spec(small).build() : pod,
              random.between(1, 3)));
    }
    ClusterSnapshot delta = DeltaClusterSnapshot.of(cluster);
    List<Object> before = Questions.stateOf(delta, set.get(0).template());
    SetEstimate estimate =
        new SetEstimator(checker, Limits.DEFAULT.withMaxReplicas(60)).estimate(delta, set);

    List<Object> inOrder = podByPod(BasicClusterSnapshot.of(cluster), checker, set, 60);
    // Only the search can find more sets, and BacktrackingTest replays what that places.
    if (estimate.sets() <= (int) inOrder.get(0)) {
      assertThat(List.of(estimate.sets(), estimate.blocked(), estimate.reasons()))
          .isEqualTo(inOrder);
    }
    assertThat(Questions.stateOf(delta, set.get(0).template())).isEqualTo(before);
  }

  private static List<Object> podByPod(
      ClusterSnapshot snapshot, PredicateChecker checker, List<Workload> set, int most) {
    for (int sets = 0; sets < most; sets++) {
      for (Workload component : set) {
        int first = sets * component.replicas();
        for (int i = 0; i < component.replicas(); i++) {
          Pod pod = NaiveReference.replica(component.template(), first + i);
          Optional<String> node = checker.findNode(snapshot, pod);
          if (node.isEmpty()) {
            return List.of(sets, Optional.of(component), new Naive(checker).reasons(snapshot, pod));
          }
          snapshot.forceAddPod(pod, node.get());
        }
      }
    }
    return List.of(most, Optional.empty(), Map.of());
  }

  @Test
  void aQuotaWithRoomToSpareIsNotBlamed() {
    ResourceQuota quota =
        new ResourceQuota("default", "team", Resources.of("pods", "9"), null, List.of());

    SetEstimate estimate = ESTIMATOR.estimate(cluster("7", "110", quota), List.of(WEB, DB));

    assertThat(estimate.sets()).isEqualTo(2);
    assertThat(estimate.quota()).isEmpty();
  }
}
