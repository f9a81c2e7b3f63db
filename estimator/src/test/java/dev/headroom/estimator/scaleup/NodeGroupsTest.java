package dev.headroom.estimator.scaleup;

import static dev.headroom.estimator.scaleup.Scenarios.GPU;
import static dev.headroom.estimator.scaleup.Scenarios.node;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.core.Labels;
import dev.headroom.core.Node;
import dev.headroom.core.NodeGroup;
import dev.headroom.core.Taint;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NodeGroupsTest {
  private static final String TYPE = "node.kubernetes.io/instance-type";
  private static final String GKE = "cloud.google.com/gke-nodepool";

  @ParameterizedTest
  @ValueSource(
      strings = {
        "eks.amazonaws.com/nodegroup",
        GKE,
        "kubernetes.azure.com/agentpool",
        "agentpool",
        "karpenter.sh/nodepool",
        TYPE
      })
  void readsEachProvidersLabel(String key) {
    List<Node> nodes =
        Stream.of("b", "a", "b").map(pool -> node("n", "4").label(key, pool).build()).toList();

    assertThat(NodeGroups.infer(nodes)).map(NodeGroup::name).containsExactly("a", "b");
  }

  @Test
  void dividesAPoolByTypeAndZoneSoThatEachNodeIsInOneGroup() {
    List<Node> nodes =
        List.of(
            node("1", "4").label(GKE, "p").label(TYPE, "s").label(Labels.ZONE, "a").build(),
            node("2", "4").label(GKE, "p").label(TYPE, "s").label(Labels.ZONE, "b").build(),
            node("3", "8").label(GKE, "p").label(TYPE, "l").label(Labels.ZONE, "b").build(),
            node("4", "4").label(TYPE, "s").label(Labels.ZONE, "a").build());
    List<NodeGroup> groups = NodeGroups.infer(nodes);

    assertThat(groups).map(NodeGroup::name).containsExactly("p-l-b", "p-s-a", "p-s-b", "s");
    assertThat(nodes).allMatch(node -> groups.stream().filter(g -> g.contains(node)).count() == 1);
  }

  @Test
  void leavesOutTheControlPlaneAndUnlabelledNodes() {
    Node master =
        node("m", "4").label(TYPE, "s").label("node-role.kubernetes.io/control-plane", "").build();

    assertThat(NodeGroups.infer(List.of(master, node("bare", "4").build()))).isEmpty();
  }

  @Test
  void cleansTheTemplateOfPassingState() {
    Taint lasting = Taint.noSchedule("dedicated", "db");
    Node leaving =
        node("n", "4")
            .label(GKE, "p")
            .unschedulable(true)
            .ready(false)
            .attachedVolumes(List.of("pv"))
            .taints(
                List.of(
                    Taint.UNSCHEDULABLE,
                    lasting,
                    Taint.noSchedule("ToBeDeletedByClusterAutoscaler", "1"),
                    Taint.noSchedule("karpenter.sh/disrupted", "")))
            .build();

    assertThat(NodeGroups.infer(List.of(leaving)).get(0).template())
        .isEqualTo(node("p", "4").label(GKE, "p").taint(lasting).build());
  }

  @Test
  void takesTheTemplateFromANodeWhoseGpusAreUp() {
    Node.Builder starting =
        node("a", "4").label(GKE, "p").label("cloud.google.com/gke-accelerator", "t4");
    Node early = starting.build();
    Node settled = starting.allocatable(GPU, "4").build().named("b");

    assertThat(NodeGroups.infer(List.of(early, settled)).get(0).template().allocatable().get(GPU))
        .isEqualTo(4);
    assertThat(NodeGroups.infer(List.of(early)).get(0).template().allocatable().get(GPU))
        .isEqualTo(1);
  }

  @Test
  void aStartingNodesLabelTellsItsGpusAndOnlyLastingAnnotationsCarryOver() {
    Node starting =
        node("n", "4")
            .label(GKE, "p")
            .label("nvidia.com/gpu.count", "8")
            .annotation("team", "ml")
            .annotation("cluster-autoscaler.kubernetes.io/scale-down-disabled", "true")
            .build();

    Node template = NodeGroups.infer(List.of(starting)).get(0).template();

    assertThat(template.allocatable().get(GPU)).isEqualTo(8);
    assertThat(template.annotations()).isEqualTo(Labels.of("team", "ml"));
  }

  @Test
  void poolsOfOneNameAreNumbered() {
    List<Node> nodes =
        Stream.of(GKE, "agentpool", "karpenter.sh/nodepool")
            .map(key -> node("n", "4").label(key, "p").build())
            .toList();

    assertThat(NodeGroups.infer(nodes)).map(NodeGroup::name).containsExactly("p", "p-2", "p-3");
  }
}
