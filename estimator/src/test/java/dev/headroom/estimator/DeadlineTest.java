package dev.headroom.estimator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.core.Cluster;
import dev.headroom.core.Labels;
import dev.headroom.core.Node;
import dev.headroom.core.NodeGroup;
import dev.headroom.core.Owner;
import dev.headroom.core.Pod;
import dev.headroom.estimator.outage.OutageReport;
import dev.headroom.estimator.outage.OutageSimulator;
import dev.headroom.estimator.replicas.ReplicaCount;
import dev.headroom.estimator.replicas.ReplicaEstimator;
import dev.headroom.estimator.scaleup.ReachedLimit;
import dev.headroom.estimator.scaleup.ScaleUpPlanner;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.predicates.Verdict;
import dev.headroom.snapshot.ClusterSnapshot;
import dev.headroom.snapshot.DeltaClusterSnapshot;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class DeadlineTest {
  private static final Node NODE =
      Node.builder("n").allocatable("cpu", "1").label(Labels.ZONE, "a").build();
  private static final List<NodeGroup> GROUPS =
      List.of(NodeGroup.builder("g", NODE.toBuilder().label(Labels.ZONE, "b").build()).build());
  private static final Pod WEB =
      Pod.builder("web").requests("cpu", "10m").controller(new Owner("ReplicaSet", "web")).build();

  @Test
  void theRecoveryFromAnOutageEndsWithTheOutagesOwnTime() {
    Cluster cluster = Cluster.of(List.of(NODE), List.of(WEB.toBuilder().nodeName("n").build()));
    PredicateChecker checker = PredicateChecker.standard();

    OutageReport report =
        new OutageSimulator(checker, Questions.timeFor(3))
            .withRecovery(ScaleUpPlanner.builder(checker).build(), GROUPS, null)
            .each(DeltaClusterSnapshot.of(cluster), Labels.ZONE);

    assertThat(report.scenarios().get(0).recovery().orElseThrow().stoppedBy())
        .map(ReachedLimit::kind)
        .containsExactly(ReachedLimit.Kind.TIME);
  }

  @Test
  void aDeadlineIsSharedByAllTheQuestionsThatHaveIt() {
    AtomicLong ticks = new AtomicLong();
    Limits limits =
        Limits.DEFAULT.withDeadline(
            Instant.ofEpochSecond(150), () -> Instant.ofEpochSecond(ticks.getAndIncrement()));
    PredicateChecker oneByOne =
        PredicateChecker.builder()
            .plugin(TestCheckers.plugin("Passes", (pod, node) -> Verdict.FITS))
            .build();
    ReplicaEstimator estimator = new ReplicaEstimator(oneByOne, limits);
    ClusterSnapshot snapshot = DeltaClusterSnapshot.of(Cluster.of(List.of(NODE), List.of()));

    assertThat(estimator.count(snapshot, WEB)).isEqualTo(new ReplicaCount(100, Optional.empty()));
    assertThat(estimator.count(snapshot, WEB))
        .isEqualTo(new ReplicaCount(49, Optional.of(StopReason.TIME_LIMIT)));
  }
}
