package dev.headroom.estimator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.core.Cluster;
import dev.headroom.core.Pod;
import dev.headroom.estimator.replicas.ReplicaEstimate;
import dev.headroom.estimator.replicas.ReplicaEstimator;
import dev.headroom.fixtures.RandomCluster;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.snapshot.BasicClusterSnapshot;
import dev.headroom.snapshot.ClusterSnapshot;
import dev.headroom.snapshot.DeltaClusterSnapshot;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class LoadPropertyTest {
  @Property(seed = "1", tries = 600)
  void bulkCountingEqualsPlacingPodByPod(@ForAll long seed) {
    RandomCluster random = new RandomCluster(seed);
    RandomScheduling scheduling = new RandomScheduling(random);
    Cluster cluster = scheduling.cluster();
    PredicateChecker checker = scheduling.checker(1);
    ClusterSnapshot delta = DeltaClusterSnapshot.of(cluster);
    ClusterSnapshot basic = BasicClusterSnapshot.of(cluster);
    for (int question = 0; question < 3; question++) {
      Pod pod = scheduling.varied(random.pod());
      ReplicaEstimate expected = new Naive(checker).replicas(basic, pod, 1000);
      ReplicaEstimator estimator = new ReplicaEstimator(checker, Limits.DEFAULT);

      assertThat(estimator.estimate(delta, pod)).isEqualTo(expected);
      assertThat(estimator.count(delta, pod).replicas()).isEqualTo(expected.replicas());
      assertThat(checker.score(delta, pod)).isEqualTo(checker.score(basic, pod));

      List<Pod> placed = random.pick(delta.nodes()).pods();
      String target = random.pick(delta.nodes()).name();
      if (!placed.isEmpty()) {
        Pod moved = random.pick(placed);
        for (ClusterSnapshot each : List.of(delta, basic)) {
          each.fork();
          each.forceAddPod(each.removePod(moved.namespace(), moved.name()).replacement(), target);
        }
      } else if (delta.forkDepth() > 0) {
        delta.revert();
        basic.revert();
      }
    }
  }
}
