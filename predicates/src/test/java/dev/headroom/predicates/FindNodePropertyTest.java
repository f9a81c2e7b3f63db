package dev.headroom.predicates;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.core.Cluster;
import dev.headroom.core.Pod;
import dev.headroom.fixtures.RandomCluster;
import dev.headroom.snapshot.BasicClusterSnapshot;
import dev.headroom.snapshot.ClusterSnapshot;
import dev.headroom.snapshot.DeltaClusterSnapshot;
import java.util.Optional;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class FindNodePropertyTest {
  private final PredicateChecker checker = PredicateChecker.standard();

  /** The clusters are large enough for node tests to be indexed, and fill up as it goes. */
  @Property(seed = "1", tries = 15)
  void skippingNodesFindsTheNodeThatTryingEachDoes(@ForAll long seed) {
    RandomCluster random = new RandomCluster(seed);
    Cluster cluster = random.cluster(70);
    ClusterSnapshot fast = DeltaClusterSnapshot.of(cluster);
    ClusterSnapshot naive = BasicClusterSnapshot.of(cluster);
    for (int shape = 0; shape < 4; shape++) {
      String gone = random.pick(naive.nodes()).name();
      fast.removeNode(gone);
      naive.removeNode(gone);
      Pod like = random.pod();
      for (int copy = 0; copy < 100; copy++) {
        Pod pod = like.named(like.name() + "-" + copy);
        Optional<String> expected = checker.findNode(naive, pod);

        assertThat(checker.findNode(fast, pod)).isEqualTo(expected);
        if (expected.isEmpty()) {
          break;
        }
        fast.forceAddPod(pod, expected.get());
        naive.forceAddPod(pod, expected.get());
      }
    }
  }
}
