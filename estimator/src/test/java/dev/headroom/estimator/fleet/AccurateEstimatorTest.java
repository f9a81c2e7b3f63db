package dev.headroom.estimator.fleet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headroom.core.Cluster;
import dev.headroom.core.ClusterObject;
import dev.headroom.core.Node;
import dev.headroom.core.Owner;
import dev.headroom.core.Pod;
import dev.headroom.core.PodStatus;
import dev.headroom.core.ResourceQuota;
import dev.headroom.core.Resources;
import dev.headroom.core.Revision;
import dev.headroom.core.Workload;
import dev.headroom.predicates.LoadAwareArgs;
import dev.headroom.predicates.PredicateChecker;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;

class AccurateEstimatorTest {
  private static final Duration TIME = Duration.ofMinutes(1);
  private static final Instant NOW = Instant.parse("2025-01-01T12:00:00Z");
  private static final Node NODE = Node.builder("n").allocatable("cpu", "8").build();
  private static final Pod WEB = Pod.builder("web").requests("cpu", "1").build();
  private static final Owner DEPLOYMENT = new Owner("Deployment", "web");

  private static AccurateEstimator estimator(List<Pod> pods, ClusterObject... objects) {
    return AccurateEstimator.of(
        ClusterMirror.of(Cluster.of(List.of(NODE), pods, objects)),
        PredicateChecker.standard(),
        InstantSource.fixed(NOW));
  }

  private static Pod stuck(String kind, String owner, int seconds) {
    return Pod.builder(owner + "-" + seconds)
        .controller(new Owner(kind, owner))
        .status(
            new PodStatus(
                PodStatus.Phase.PENDING, false, "", null, null, null, NOW.minusSeconds(seconds)))
        .build();
  }

  private static int unschedulable(AccurateEstimator estimator, Owner workload, int seconds) {
    return estimator.unschedulableReplicas("default", workload, Duration.ofSeconds(seconds), TIME);
  }

  @Test
  void assumedWorkloadsTakeRoomAsFarAsTheyFitAndOnlyForOneQuestion() {
    AccurateEstimator estimator = estimator(List.of());
    List<Workload> assumed =
        List.of(Workload.of(Pod.builder("big").requests("cpu", "3").build(), 5));
    assertThat(estimator.maxReplicas(WEB, assumed, TIME)).isEqualTo(2);
    assertThat(estimator.maxSets(List.of(Workload.of(WEB, 2)), assumed, TIME)).isEqualTo(1);
    assertThat(estimator.maxReplicas(WEB, List.of(), TIME)).isEqualTo(8);
    assertThat(estimator.ignoringAssumed().maxReplicas(WEB, assumed, TIME)).isEqualTo(8);
  }

  @Test
  void quotasCountRunningPendingAndAssumedPodsOnce() {
    AccurateEstimator estimator =
        estimator(
            List.of(WEB.toBuilder().name("running").nodeName("n").build(), WEB.named("pending")),
            new ResourceQuota("default", "q", Resources.of("pods", "6"), null, List.of()));
    assertThat(estimator.maxReplicas(WEB, List.of(Workload.of(WEB, 1)), TIME)).isEqualTo(3);
    assertThat(estimator.maxReplicas(WEB, List.of(Workload.of(WEB, 5)), TIME)).isZero();
    assertThat(estimator.maxSets(List.of(Workload.of(WEB, 2)), List.of(), TIME)).isEqualTo(2);
    assertThat(estimator.ignoringQuotas().maxReplicas(WEB, List.of(), TIME)).isEqualTo(7);
  }

  @Test
  void aClusterWithoutNodesTakesNothing() {
    assertThat(AccurateEstimator.of(new ClusterMirror()).maxSets(List.of(), List.of(), TIME))
        .isZero();
    assertThat(estimator(List.of()).maxSets(List.of(), List.of(), TIME))
        .isEqualTo(Integer.MAX_VALUE);
  }

  @Test
  void runningOutOfTimeIsNoAnswer() {
    assertThatThrownBy(
            () -> estimator(List.of()).maxReplicas(WEB, List.of(), Duration.ofSeconds(-1)))
        .isInstanceOf(EstimateException.class)
        .hasCauseInstanceOf(TimeoutException.class);
  }

  @Test
  void countsTheCurrentRevisionsPodsThatAreStuckForStrictlyLonger() {
    AccurateEstimator estimator =
        estimator(
            List.of(
                stuck("ReplicaSet", "web-new", 301),
                stuck("ReplicaSet", "web-new", 300),
                stuck("ReplicaSet", "web-old", 900),
                stuck("ReplicaSet", "web-new", 900).toBuilder().namespace("other").build(),
                WEB),
            new Revision("default", "web-old", "web", 1),
            new Revision("default", "web-new", "web", 2));
    assertThat(unschedulable(estimator, DEPLOYMENT, 300)).isEqualTo(1);
    assertThat(unschedulable(estimator, DEPLOYMENT, -5)).isEqualTo(2);
  }

  @Test
  void findsWorkloadsByTheirPodsWhereTheClusterListsNoReplicaSets() {
    AccurateEstimator estimator =
        estimator(
            List.of(
                stuck("ReplicaSet", "web-5d9c", 9),
                stuck("ReplicaSet", "web-api-77f", 9),
                stuck("StatefulSet", "db", 9),
                WEB.toBuilder().nodeName("n").controller(new Owner("Job", "busy")).build()));
    assertThat(unschedulable(estimator, DEPLOYMENT, 0)).isEqualTo(1);
    assertThat(unschedulable(estimator, new Owner("StatefulSet", "db"), 0)).isEqualTo(1);
    assertThat(unschedulable(estimator, new Owner("Job", "busy"), 0)).isZero();
    assertThatThrownBy(() -> unschedulable(estimator, new Owner("Deployment", "db"), 0))
        .isInstanceOf(NoSuchElementException.class)
        .hasMessage("Deployment default/db not found");
  }

  @Test
  void anotherDeploymentsRevisionsPlayNoPart() {
    AccurateEstimator estimator =
        estimator(
            List.of(
                stuck("ReplicaSet", "web-a", 9),
                stuck("ReplicaSet", "web-a", 8),
                stuck("ReplicaSet", "db-a", 9)),
            new Revision("default", "web-a", "web", 1),
            new Revision("default", "db-a", "db", 7));

    assertThat(unschedulable(estimator, DEPLOYMENT, 0)).isEqualTo(2);
  }

  @Test
  void warnsOfMetricsThatItsPluginsMiss() {
    InstantSource clock = InstantSource.fixed(NOW);
    PredicateChecker checker =
        PredicateChecker.builder().loadAware(LoadAwareArgs.builder(clock).build()).build();
    ClusterMirror mirror = ClusterMirror.of(Cluster.of(List.of(NODE), List.of()));

    assertThat(AccurateEstimator.of(mirror, checker, clock).warnings())
        .singleElement()
        .asString()
        .contains("no metrics for 1 of 1 nodes");
  }
}
