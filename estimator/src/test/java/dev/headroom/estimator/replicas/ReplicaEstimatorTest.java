package dev.headroom.estimator.replicas;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.core.Cluster;
import dev.headroom.core.LabelSelector;
import dev.headroom.core.Labels;
import dev.headroom.core.Node;
import dev.headroom.core.Pod;
import dev.headroom.core.SpreadConstraint;
import dev.headroom.estimator.Limits;
import dev.headroom.estimator.StopReason;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.snapshot.ClusterSnapshot;
import dev.headroom.snapshot.DeltaClusterSnapshot;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ReplicaEstimatorTest {
  private final ClusterSnapshot snapshot =
      DeltaClusterSnapshot.of(
          Cluster.of(
              List.of(
                  Node.builder("a").build(), Node.builder("b").build(), Node.builder("c").build()),
              List.of()));

  @Test
  void aLimitedCountIsStillSpreadEvenly() {
    SpreadConstraint byHost =
        SpreadConstraint.of(1, Labels.HOSTNAME, LabelSelector.of("app", "web"));
    Pod pod = Pod.builder("web").label("app", "web").editSpec(spec -> spec.spread(byHost)).build();

    ReplicaEstimate estimate =
        new ReplicaEstimator(PredicateChecker.standard(), Limits.DEFAULT.withMaxReplicas(6))
            .estimate(snapshot, pod);

    assertThat(estimate.nodes()).isEqualTo(Map.of("a", 2, "b", 2, "c", 2));
    assertThat(estimate.stoppedBy()).contains(StopReason.REPLICA_LIMIT);
  }

  @Test
  void withoutTheResourceFilterARemovedNodeStillTakesNothing() {
    snapshot.removeNode("a");
    snapshot.forceAddPod(Pod.builder("old").build(), "b");
    PredicateChecker checker = PredicateChecker.builder().disable("NodeResourcesFit").build();
    Pod pod = Pod.builder("web").requests("cpu", "1").build();

    ReplicaEstimate estimate =
        new ReplicaEstimator(checker, Limits.DEFAULT.withMaxReplicas(500)).estimate(snapshot, pod);

    assertThat(estimate.nodes()).isEqualTo(Map.of("b", 500));
  }
}
