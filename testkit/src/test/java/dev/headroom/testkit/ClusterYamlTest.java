package dev.headroom.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.core.Cluster;
import dev.headroom.core.DaemonSet;
import dev.headroom.core.DisruptionBudget;
import dev.headroom.core.LabelSelector;
import dev.headroom.core.Labels;
import dev.headroom.core.Namespace;
import dev.headroom.core.Node;
import dev.headroom.core.NodeGroup;
import dev.headroom.core.Pod;
import dev.headroom.core.PodStatus;
import dev.headroom.core.Resources;
import dev.headroom.core.StorageClass;
import dev.headroom.kubernetes.Input;
import dev.headroom.kubernetes.KubernetesReader;
import java.util.List;
import java.util.Set;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class ClusterYamlTest {
  @Property(seed = "1", tries = 200)
  void aClusterReadsBackAsItWas(@ForAll List<Change> changes) {
    Cluster cluster = changes.get(changes.size() - 1).after();
    String yaml = ClusterYaml.of(cluster);

    Cluster read = ShrinkingTest.read(yaml);

    assertThat(yaml).doesNotContain("Left out");
    assertThat(KubernetesReader.unsimulated(read)).isEmpty();
    assertThat(read.nodes()).isEqualTo(cluster.nodes());
    assertThat(read.pods()).isEqualTo(cluster.pods());
    assertThat(read.objects().list(DisruptionBudget.class))
        .isEqualTo(cluster.objects().list(DisruptionBudget.class));
    assertThat(daemonRequests(read)).isEqualTo(daemonRequests(cluster));
  }

  private static List<Resources> daemonRequests(Cluster cluster) {
    return cluster.objects().list(DaemonSet.class).stream()
        .map(set -> set.template().spec().requests())
        .toList();
  }

  @Property(seed = "1", tries = 100)
  void groupsReadBackAsTheyWere(@ForAll List<NodeGroup> groups) {
    assertThat(
            KubernetesReader.readNodeGroups(
                List.of(Input.ofText("groups", ClusterYaml.ofGroups(groups))), warning -> {}))
        .isEqualTo(groups);
  }

  @Example
  void textThatLooksLikeAnotherTypeStaysText() {
    Labels labels =
        Labels.of(
            "a", "true", "b", "0x1f", "c", "1e3", "d", "null", "e", "no", "f", "y", "g", "0o7", "h",
            "010");
    Cluster cluster =
        Cluster.of(
            List.of(Node.builder("007").labels(labels).build()),
            List.of(),
            new Namespace("ops", labels),
            new DisruptionBudget(
                "ops", "db", LabelSelector.EVERYTHING, 1, 3, 2, true, true, Set.of("db-0")));

    Cluster read = ShrinkingTest.read(ClusterYaml.of(cluster));

    assertThat(read.nodes()).isEqualTo(cluster.nodes());
    assertThat(read.objects().namespaceLabels("ops")).containsAllEntriesOf(labels);
    assertThat(read.objects().list(DisruptionBudget.class))
        .isEqualTo(cluster.objects().list(DisruptionBudget.class));
  }

  @Example
  void whatIsNotWrittenIsNamed() {
    Pod ending = Pod.builder("old").status(PodStatus.PENDING.asTerminating()).build();

    assertThat(
            ClusterYaml.of(Cluster.of(List.of(), List.of(ending), StorageClass.of("fast", "disk"))))
        .startsWith("# Left out: StorageClass objects, pods' status\n");
  }
}
