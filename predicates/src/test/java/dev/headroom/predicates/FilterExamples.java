package dev.headroom.predicates;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.core.Cluster;
import dev.headroom.core.Labels;
import dev.headroom.core.Node;
import dev.headroom.core.Pod;
import dev.headroom.core.PodSpec;
import dev.headroom.snapshot.ClusterSnapshot;
import dev.headroom.snapshot.DeltaClusterSnapshot;
import java.util.List;
import java.util.function.Consumer;

/** Three nodes to put pods on: a1 and a2 in zone a, and b1 in zone b. */
abstract class FilterExamples {
  final ClusterSnapshot snapshot =
      DeltaClusterSnapshot.of(
          Cluster.of(
              List.of(node("a1", "a").build(), node("a2", "a").build(), node("b1", "b").build()),
              List.of()));

  private int placed;

  static Node.Builder node(String name, String zone) {
    return Node.builder(name).label(Labels.ZONE, zone);
  }

  static Pod pod(String app, Consumer<PodSpec.Builder> spec) {
    return Pod.builder(app).label("app", app).editSpec(spec).build();
  }

  static Pod pod(String app) {
    return pod(app, spec -> {});
  }

  void place(Pod pod, String... nodes) {
    for (String node : nodes) {
      snapshot.forceAddPod(pod.named("placed-" + placed++), node);
    }
  }

  /** Asserts that exactly these nodes take the pod, and that all others give this reason. */
  void assertFitsOnly(Pod pod, String reason, String... nodes) {
    Explanation explanation = PredicateChecker.standard().explain(snapshot, pod);
    assertThat(explanation.feasibleNodes()).containsExactly(nodes);
    assertThat(explanation.reasons()).containsOnlyKeys(reason);
  }

  void assertFitsEverywhere(Pod pod) {
    assertThat(PredicateChecker.standard().explain(snapshot, pod).feasibleNodes())
        .hasSameSizeAs(snapshot.nodes());
  }

  void assertRefusedOutright(Pod pod, String plugin, String reason) {
    assertThat(PredicateChecker.standard().explain(snapshot, pod).podRefusal())
        .contains(new Refusal(plugin, List.of(reason)));
  }
}
