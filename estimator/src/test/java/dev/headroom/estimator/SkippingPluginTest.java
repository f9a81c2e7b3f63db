package dev.headroom.estimator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.core.Cluster;
import dev.headroom.core.Node;
import dev.headroom.core.Pod;
import dev.headroom.core.Workload;
import dev.headroom.estimator.replicas.ReplicaEstimate;
import dev.headroom.predicates.PreFilterResult;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.predicates.Verdict;
import dev.headroom.snapshot.ClusterView;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import org.junit.jupiter.api.Test;

class SkippingPluginTest {
  private static final PreFilterResult NOWHERE =
      PreFilterResult.filterWith(node -> Verdict.refuse("no"));
  private static final Node NODE = Node.builder("n").allocatable("cpu", "100").build();
  private static final Pod WEB = Pod.builder("web").requests("cpu", "1").build();

  private static Headroom with(BiFunction<Pod, ClusterView, PreFilterResult> preFilter) {
    return Headroom.of(
        Cluster.of(List.of(NODE), List.of()),
        PredicateChecker.builder().plugin(TestCheckers.preFilter("Own", preFilter)).build());
  }

  @Test
  void aSkippedPodIsCountedInBulk() {
    AtomicInteger calls = new AtomicInteger();

    ReplicaEstimate estimate =
        with((pod, cluster) -> {
              calls.incrementAndGet();
              return PreFilterResult.skip();
            })
            .fit(WEB);

    assertThat(estimate.replicas()).isEqualTo(100);
    assertThat(calls).hasValue(2);
  }

  @Test
  void aSkipThatFollowsALookAtTheNodesIsAskedAgain() {
    Headroom headroom =
        with(
            (pod, cluster) ->
                cluster.nodes().get(0).podCount() < 3 ? PreFilterResult.skip() : NOWHERE);

    assertThat(headroom.fit(WEB).replicas()).isEqualTo(3);
    assertThat(headroom.fitTogether(List.of(Workload.of(WEB, 2))).sets()).isOne();
    assertThat(headroom.scaleUp(Workload.of(WEB, 5).pods(), List.of()).placements()).hasSize(3);
  }

  @Test
  void aSkipByNameHoldsForThatPodAlone() {
    Headroom headroom =
        with((pod, cluster) -> pod.name().endsWith("-2") ? NOWHERE : PreFilterResult.skip());
    Workload web = Workload.of(WEB, 5);

    assertThat(headroom.scaleUp(web.pods(), List.of()).unschedulable())
        .map(left -> left.pod().name())
        .containsExactly("web-2");
    assertThat(headroom.deploy(List.of(web), Limits.DEFAULT, null).unschedulable())
        .map(left -> left.pod().name())
        .containsExactly("web-2");
    assertThat(headroom.snapshot().node("n").orElseThrow().podCount()).isEqualTo(4);
  }
}
