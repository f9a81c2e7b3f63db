package dev.headroom.estimator.scaleup;

import static dev.headroom.estimator.scaleup.Scenarios.EMPTY;
import static dev.headroom.estimator.scaleup.Scenarios.GPU;
import static dev.headroom.estimator.scaleup.Scenarios.copies;
import static dev.headroom.estimator.scaleup.Scenarios.group;
import static dev.headroom.estimator.scaleup.Scenarios.growth;
import static dev.headroom.estimator.scaleup.Scenarios.node;
import static dev.headroom.estimator.scaleup.Scenarios.placedOn;
import static dev.headroom.estimator.scaleup.Scenarios.plan;
import static dev.headroom.estimator.scaleup.Scenarios.planner;
import static dev.headroom.estimator.scaleup.Scenarios.pod;
import static dev.headroom.estimator.scaleup.Scenarios.request;
import static dev.headroom.estimator.scaleup.Scenarios.spread;
import static dev.headroom.estimator.scaleup.Scenarios.zone;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.core.ClaimSpec;
import dev.headroom.core.Cluster;
import dev.headroom.core.DaemonSet;
import dev.headroom.core.Labels;
import dev.headroom.core.Node;
import dev.headroom.core.NodeGroup;
import dev.headroom.core.Pod;
import dev.headroom.core.PodVolume;
import dev.headroom.core.StorageClass;
import dev.headroom.core.Workload;
import dev.headroom.estimator.Unplaced;
import dev.headroom.snapshot.DeltaClusterSnapshot;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Situations that other simulators have got wrong. */
class ScaleUpPitfallsTest {
  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void zoneSpreadPodsGetANodeInEachZoneInOnePlan(int minDomains) {
    Workload web = copies(100, spread("web", "200m", Labels.ZONE, minDomains));
    ScaleUpPlan plan = plan(EMPTY, request(web, zone("a"), zone("b"), zone("c")));

    assertThat(growth(plan)).isEqualTo(Map.of("a", 1, "b", 1, "c", 1));
    assertThat(plan.placements()).hasSize(100);
    assertThat(plan.lowerBound()).isEqualTo(3);
    assertThat(plan.decisions()).hasSize(1);
  }

  @Test
  void aZoneThatCannotGrowIsNotOpenedWhereItWouldHoldTheOthersBack() {
    Workload web = copies(200, spread("web", "200m", Labels.ZONE, 1));
    ScaleUpPlan plan = plan(EMPTY, request(web, zone("a"), zone("b").maxSize(1)));

    assertThat(plan.isComplete()).isTrue();
    assertThat(growth(plan)).isEqualTo(Map.of("a", 5));
  }

  @Test
  void earlierNodesAreTriedAgainUnderHostSpread() {
    ScaleUpPlan plan =
        plan(EMPTY, request(copies(12, spread("web", "10m", Labels.HOSTNAME, 3)), group("g", "8")));

    assertThat(plan.newNodes())
        .map(node -> node.requested().get("pods"))
        .containsExactly(4L, 4L, 4L);
  }

  @Test
  void daemonSetsCanLeaveTooLittleRoom() {
    Cluster cluster =
        Cluster.of(List.of(), List.of(), new DaemonSet(pod("agent", "1630m").build()));
    ScaleUpPlan plan = plan(cluster, request(copies(1, pod("big", "15")), group("g", "16")));

    assertThat(plan.newNodes()).isEmpty();
    assertThat(plan.unschedulable())
        .map(Unplaced::reasons)
        .containsExactly(Map.of("Insufficient cpu", 1));
    assertThat(plan.stoppedBy()).isEmpty();
  }

  @Test
  void onlyAllocatableCounts() {
    NodeGroup.Builder eightCores = group(node("g", "8").allocatable("cpu", "7910m"));

    assertThat(plan(EMPTY, request(copies(1, pod("big", "8")), eightCores)).newNodes()).isEmpty();
  }

  @Test
  void aNodeAtItsVolumeLimitNeedsAnotherWithTheSameLimit() {
    Node present = node("n", "8").label("pool", "g").volumeLimits(Map.of("disk", 1)).build();
    PodVolume data = new PodVolume.OwnClaim("data", ClaimSpec.of("fast", "1Gi"), true);
    Pod.Builder db = pod("db", "100m").editSpec(spec -> spec.volume(data));
    Cluster cluster = Cluster.of(List.of(present), List.of(), StorageClass.of("fast", "disk"));
    ScaleUpPlan plan = plan(cluster, request(copies(3, db), group("g", "8")));

    assertThat(placedOn(plan)).containsExactly("db-0@n", "db-1@g-new-1", "db-2@g-new-2");
  }

  @Test
  void podsWithNoRequestsGetTheSmallGroup() {
    NodeGroup.Builder gpu = group(node("gpu", "2").allocatable(GPU, "1"));
    ScaleUpPlan plan =
        plan(
            EMPTY,
            request(copies(5, Pod.builder("idle")), gpu, group("huge", "96"), group("small", "2")));

    assertThat(growth(plan)).isEqualTo(Map.of("small", 1));
  }

  @Test
  void anEmptyClusterHasRoomOnceItsGroupsGrow() {
    List<NodeGroup> groups =
        List.of(group("a", "8").maxSize(3).build(), group("tiny", "1").maxSize(9).build());
    GrownReplicas grown =
        planner()
            .build()
            .replicasWithGrowth(
                DeltaClusterSnapshot.of(EMPTY),
                pod("web", "2").build(),
                groups,
                ClusterLimits.NONE,
                null);

    assertThat(grown.estimate().replicas()).isEqualTo(12);
    assertThat(grown.groups()).map(GroupGrowth::newNodes).containsExactly(3, 0);
    assertThat(grown.stoppedBy())
        .map(ReachedLimit::description)
        .containsExactly("node group a is at its maximum of 3");
  }
}
