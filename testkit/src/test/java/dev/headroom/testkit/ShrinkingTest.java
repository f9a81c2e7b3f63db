package dev.headroom.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.core.Cluster;
import dev.headroom.core.Labels;
import dev.headroom.core.Node;
import dev.headroom.core.NodeGroup;
import dev.headroom.core.Pod;
import dev.headroom.core.PodSpec;
import dev.headroom.estimator.Headroom;
import dev.headroom.kubernetes.Input;
import dev.headroom.kubernetes.KubernetesReader;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.junit.jupiter.api.Test;

/** A failing property's report holds the smallest case, as YAML that reads back. */
class ShrinkingTest {
  public static class Untrue {
    @Property(seed = "1")
    public boolean noZoneStrandsAPod(@ForAll Cluster cluster) {
      return Headroom.of(cluster).outages(Labels.ZONE).survivesAll();
    }

    @Property(seed = "1")
    public boolean oneNewNodeIsEnough(
        @ForAll Cluster cluster, @ForAll List<Pod> pods, @ForAll List<NodeGroup> groups) {
      return Headroom.of(cluster).scaleUp(pods, groups).newNodes().size() < 2;
    }

    @Property(seed = "1")
    public boolean someListIsShort(@ForAll List<Pod> pods, @ForAll List<NodeGroup> groups) {
      return pods.stream().map(Pod::controller).distinct().count() < 2 || groups.size() < 2;
    }

    @Property(seed = "1")
    public boolean noNodeIsCordoned(@ForAll List<Change> changes) {
      return changes.stream()
          .flatMap(each -> each.after().nodes().stream())
          .noneMatch(Node::unschedulable);
    }
  }

  @Test
  void aClusterShrinksToOneNodeAndOnePod() {
    Cluster cluster =
        read(FailedRun.of(Untrue.class, "noZoneStrandsAPod", ShrinkingMode.FULL).shrunk(0));

    assertThat(cluster.nodes()).hasSize(1);
    assertThat(cluster.pods())
        .singleElement()
        .extracting(Pod::spec)
        .isEqualTo(PodSpec.builder().requests("cpu", "1", "memory", "256Mi").build());
    assertThat(new Untrue().noZoneStrandsAPod(cluster)).isFalse();
  }

  @Test
  void podsAndGroupsShrinkBesideIt() {
    FailedRun run = FailedRun.of(Untrue.class, "oneNewNodeIsEnough", ShrinkingMode.FULL);
    Cluster cluster = read(run.shrunk(0));
    List<Pod> pods = read(run.shrunk(1)).pods();
    List<NodeGroup> groups =
        KubernetesReader.readNodeGroups(
            List.of(Input.ofText("groups", run.shrunk(2))), warning -> {});

    assertThat(cluster.nodes()).hasSize(1);
    assertThat(cluster.pods().size() + pods.size()).isLessThanOrEqualTo(6);
    assertThat(groups).hasSizeLessThanOrEqualTo(2);
    assertThat(new Untrue().oneNewNodeIsEnough(cluster, pods, groups)).isFalse();
  }

  @Test
  void shrinkingMovesNothingFromThePodsToTheGroups() {
    FailedRun run = FailedRun.of(Untrue.class, "someListIsShort", ShrinkingMode.FULL);

    assertThat(run.failure).doesNotContain("ClassCastException");
    assertThat(read(run.shrunk(0)).pods()).hasSize(2);
  }

  @Test
  void aHistoryShrinksToOneChange() {
    String[] states =
        FailedRun.of(Untrue.class, "noNodeIsCordoned", ShrinkingMode.FULL)
            .shrunk(0)
            .split("# Then node-0 is cordoned", -1);

    assertThat(states).hasSize(2).noneMatch(state -> state.contains("# Then"));
    assertThat(read(states[0]).nodes()).map(Node::unschedulable).containsExactly(false);
    assertThat(read(states[1]).nodes()).map(Node::unschedulable).containsExactly(true);
  }

  static Cluster read(String yaml) {
    return KubernetesReader.readCluster(List.of(Input.ofText("report", yaml)));
  }
}
