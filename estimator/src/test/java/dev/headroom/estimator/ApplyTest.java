package dev.headroom.estimator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headroom.core.Cluster;
import dev.headroom.core.DaemonSet;
import dev.headroom.core.Node;
import dev.headroom.core.NodeGroup;
import dev.headroom.core.Owner;
import dev.headroom.core.Pod;
import dev.headroom.core.Workload;
import dev.headroom.estimator.scaledown.ScaleDownPlan;
import dev.headroom.estimator.scaleup.ScaleUpPlan;
import dev.headroom.fixtures.RandomCluster;
import dev.headroom.snapshot.ClusterSnapshot;
import dev.headroom.snapshot.NodeInfo;
import java.util.List;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class ApplyTest {
  private static final Node NODE = Node.builder("n").allocatable("cpu", "4").build();
  private static final NodeGroup GROUP = NodeGroup.builder("g", NODE).build();

  private static Pod pod(String name, int cpus, String node) {
    return Pod.builder(name)
        .controller(new Owner("ReplicaSet", "web"))
        .requests("cpu", "" + cpus)
        .nodeName(node)
        .build();
  }

  @Test
  void schedulingChangesNothingUntilItIsApplied() {
    Headroom headroom =
        Headroom.of(
            Cluster.of(
                List.of(NODE.named("busy"), NODE.named("idle")),
                List.of(pod("old", 2, "busy"), pod("a", 1, ""), pod("vast", 9, ""))));
    ScaleUpPlan plan = headroom.schedule(headroom.pendingPods());

    assertThat(plan.placements()).containsExactly(new Placement(pod("a", 1, ""), "idle"));
    assertThat(headroom.pendingPods()).hasSize(2);
    headroom.apply(plan);
    assertThat(headroom.pendingPods()).containsExactly(pod("vast", 9, ""));
    assertThatThrownBy(() -> headroom.apply(plan))
        .hasMessageContaining("default/a is already on node idle");
  }

  @Test
  void newAndUpcomingNodesComeWithTheirDaemons() {
    Pod agent = pod("agent", 1, "").toBuilder().controller(new Owner("DaemonSet", "agent")).build();
    Headroom headroom = Headroom.of(Cluster.of(List.of(), List.of(), new DaemonSet(agent)));
    List<NodeGroup> groups = List.of(GROUP.toBuilder().targetSize(1).build());
    headroom.apply(headroom.scaleUp(List.of(pod("a", 2, ""), pod("b", 2, "")), groups));

    assertThat(headroom.snapshot().nodes()).extracting(NodeInfo::podCount).containsExactly(2, 2);
    assertThat(headroom.fit(pod("more", 1, "")).replicas()).isEqualTo(2);
    assertThat(headroom.scaleUp(List.of(), groups).upcoming()).isEmpty();
  }

  @Test
  void onlyTheExpendablePodsInTheWayGo() {
    Pod filler = pod("filler", 2, "n").toBuilder().editSpec(spec -> spec.priority(-100)).build();
    Headroom headroom =
        Headroom.of(Cluster.of(List.of(NODE), List.of(filler, filler.named("second"))));
    headroom.apply(headroom.scaleUp(List.of(pod("a", 2, "")), List.of(GROUP)));

    assertThat(headroom.snapshot().nodes())
        .singleElement()
        .extracting(NodeInfo::podCount)
        .isEqualTo(2);
    assertThat(headroom.snapshot().pod("default", "a")).isPresent();
  }

  @Test
  void aStalePlanChangesNothing() {
    Headroom headroom =
        Headroom.of(
            Cluster.of(
                List.of(NODE, NODE.named("m")), List.of(pod("old", 1, "n"), pod("older", 1, "m"))));
    ScaleUpPlan up = headroom.scaleUp(Workload.of(pod("a", 3, ""), 3).pods(), List.of(GROUP));
    ScaleDownPlan down = headroom.scaleDown(List.of());
    String going = down.removable().get(0).node();
    Headroom crowded = headroom.branch();
    crowded.snapshot().forceAddPod(pod("late", 3, ""), going.equals("n") ? "m" : "n");
    headroom.snapshot().forceAddPod(pod("late", 1, ""), going);

    assertThatThrownBy(() -> headroom.apply(up)).hasMessageContaining("Insufficient cpu");
    assertThatThrownBy(() -> headroom.apply(down)).hasMessageContaining("default/late");
    assertThatThrownBy(() -> crowded.apply(down)).hasMessageContaining("Insufficient cpu");
    assertThat(headroom.snapshot().nodes().stream().flatMap(node -> node.pods().stream()))
        .hasSize(3);
    assertThat(headroom.snapshot().nodeCount()).isEqualTo(2);
    assertThat(headroom.snapshot().forkDepth()).isZero();
  }

  @Property(seed = "1", tries = 150)
  void everyFreshPlanApplies(@ForAll long seed) {
    RandomCluster random = new RandomCluster(seed);
    Headroom headroom = Headroom.of(random.cluster(6));
    ClusterSnapshot snapshot = headroom.snapshot();
    List<NodeGroup> groups = List.of(NodeGroup.builder("g", random.node()).maxSize(3).build());
    for (int round = 0; round < 2; round++) {
      List<Pod> pods = Stream.generate(random::pod).limit(5).toList();
      ScaleUpPlan up = round == 0 ? headroom.scaleUp(pods, groups) : headroom.schedule(pods);
      int before = snapshot.nodeCount();
      headroom.apply(up);
      assertThat(up.placements())
          .filteredOn(each -> pods.contains(each.pod()))
          .allMatch(each -> snapshot.node(each.node()).orElseThrow().pods().contains(each.pod()));

      ScaleDownPlan down = headroom.scaleDown(groups);
      headroom.apply(down);
      assertThat(snapshot.nodeCount())
          .isEqualTo(before + up.newNodes().size() - down.removable().size());
      assertThat(down.removable().stream().flatMap(each -> each.moves().stream()))
          .allMatch(each -> snapshot.node(each.node()).orElseThrow().pods().contains(each.pod()));
    }
  }
}
