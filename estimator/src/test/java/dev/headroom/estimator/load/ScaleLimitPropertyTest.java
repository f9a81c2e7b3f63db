package dev.headroom.estimator.load;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.core.Cluster;
import dev.headroom.core.Node;
import dev.headroom.core.Owner;
import dev.headroom.core.Pod;
import dev.headroom.core.ResourceQuota;
import dev.headroom.core.Resources;
import dev.headroom.estimator.Limits;
import dev.headroom.predicates.NodeScore;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.snapshot.BasicClusterSnapshot;
import dev.headroom.snapshot.ClusterSnapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class ScaleLimitPropertyTest {
  private static final PredicateChecker CHECKER = PredicateChecker.standard();

  @Property(tries = 100, seed = "17")
  void theFactorIsTheLastAtWhichEachNewPodFindsItsBestNode(@ForAll long seed) {
    Cluster cluster = cluster(new Random(seed));
    ScaleLimit limit =
        new ScaleLimitFinder(CHECKER, Limits.DEFAULT).find(cluster, ScaleLimitRequest.DEFAULT);

    assertThat(scaled(cluster, limit.factor()).newPods()).hasSize(limit.newPods());
    assertThat(runs(scaled(cluster, limit.factor()))).isTrue();
    assertThat(runs(scaled(cluster, limit.factor() + 0.01))).isFalse();
  }

  private static ResizedCluster scaled(Cluster cluster, double factor) {
    return Load.builder().scale(factor, ScaleScope.ALL).build().applyTo(cluster);
  }

  /** Scores every node for one pod after another, on the snapshot that has no indexes. */
  private static boolean runs(ResizedCluster resized) {
    ClusterSnapshot snapshot = BasicClusterSnapshot.of(resized.cluster());
    for (Pod pod : resized.newPods()) {
      List<NodeScore> ranking = CHECKER.score(snapshot, pod);
      if (ranking.isEmpty()) {
        return false;
      }
      snapshot.forceAddPod(pod, ranking.get(0).node());
    }
    return resized.isAdmitted();
  }

  private static Cluster cluster(Random random) {
    List<Node> nodes = new ArrayList<>();
    for (int i = 3 + random.nextInt(4); i > 0; i--) {
      String cpus = String.valueOf(8 + random.nextInt(16));
      nodes.add(Node.builder("n" + i).allocatable(Resources.of("cpu", cpus, "pods", "30")).build());
    }
    List<Pod> pods = new ArrayList<>();
    for (int app = 1 + random.nextInt(4); app > 0; app--) {
      Pod model =
          Pod.builder("app")
              .controller(new Owner("ReplicaSet", "app" + app))
              .requests("cpu", 100 * (1 + random.nextInt(15)) + "m")
              .build();
      for (int i = 1 + random.nextInt(8); i > 0; i--) {
        String node = nodes.get(pods.size() % nodes.size()).name();
        pods.add(model.toBuilder().name("app" + app + "-" + i).nodeName(node).build());
      }
    }
    Resources hard = Resources.of("pods", String.valueOf(pods.size() + random.nextInt(100)));
    return Cluster.of(nodes, pods, new ResourceQuota("default", "q", hard, null, List.of()));
  }
}
