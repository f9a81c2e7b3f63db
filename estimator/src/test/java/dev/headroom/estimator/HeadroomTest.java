package dev.headroom.estimator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.core.Cluster;
import dev.headroom.core.Labels;
import dev.headroom.core.Node;
import dev.headroom.core.Owner;
import dev.headroom.core.Pod;
import dev.headroom.core.Workload;
import java.util.List;
import org.junit.jupiter.api.Test;

class HeadroomTest {
  private static final Node NODE = Node.builder("a").allocatable("cpu", "4").build();
  private static final List<Node> NODES = List.of(NODE, NODE.named("b"));
  private static final Pod WEB =
      Pod.builder("web").requests("cpu", "3").controller(new Owner("ReplicaSet", "web")).build();
  private static final Pod RUNNING = WEB.toBuilder().name("web-a").nodeName("a").build();

  private static Headroom with(Pod... pods) {
    return Headroom.of(Cluster.of(NODES, List.of(pods)));
  }

  @Test
  void countsWholeSets() {
    Workload small = Workload.of(Pod.builder("small").requests("cpu", "1").build(), 2);
    assertThat(with(RUNNING).fitTogether(List.of(small)).sets()).isEqualTo(2);
  }

  @Test
  void scaleDownKeepsTheRoomOfTheClustersPendingPods() {
    assertThat(with(RUNNING).scaleDown(List.of()).removable()).hasSize(1);
    assertThat(with(RUNNING, WEB).scaleDown(List.of()).removable()).isEmpty();
  }

  @Test
  void aBranchChangesAlone() {
    Headroom original = with(RUNNING);
    Headroom branch = original.branch();
    branch.snapshot().forceAddPod(WEB, "b");
    assertThat(original.outages(Labels.HOSTNAME).survivesAll()).isTrue();
    assertThat(branch.outages(Labels.HOSTNAME).survivesAll()).isFalse();
  }
}
