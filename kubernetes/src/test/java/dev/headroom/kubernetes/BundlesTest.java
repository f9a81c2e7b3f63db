package dev.headroom.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headroom.core.Cluster;
import dev.headroom.core.Node;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Folders that hold more than valid objects, and inputs that hold less than a cluster. */
class BundlesTest {
  @TempDir Path folder;

  @BeforeEach
  void writeOnePod() throws IOException {
    write("good.yaml", Texts.podWith(""));
  }

  private void write(String name, String text) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    Files.writeString(folder.resolve(name), text);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          crds.json           | {"items": [{"metadata": {"name": "w"}, "spec": {"group": "g"}}]} | false
          helm/errors.json    | ["release: not found"]                                           | false
          secrets.yaml        | {kind: Secret, data: {a: ***HIDDEN***}}                          | false
          events.json         | {"kind": "EventList", "items": [{"involvedObject": {"kind": "Pod" | false
          report.json         | {"kind": {"a": 1}}                                               | false
          notes.yaml          | ''                                                               | false
          a.json              | {"kind": "PodList", "items": [{"meta                             | true
          a.json              | {"apiVersion": "v1", "items": [{"apiV                            | true
          a.json              | {"items": [{"spec": {"containers": [{"na                         | true
          a.yaml              | {kind: PodDisruptionBudget, metadata: {name: ***HIDDEN***}}      | true
          a.json              | [{"metadata": {"name": "d"}, "spec": {"template": {}}}]          | true
          nodes.json          | ''                                                               | true
          pods/shop.json      | REDACTED                                                         | true
          pods-errors.json    | ["pods is forbidden"]                                            | true
          """)
  void skipsAFileAndTellsWhetherThatMatters(String name, String text, boolean matters)
      throws IOException {
    write(name, text);
    Cluster cluster = KubernetesReader.readCluster(folder);
    assertThat(cluster.pods()).hasSize(1);
    assertThat(cluster.warnings()).singleElement().asString().contains(name);
    assertThat(KubernetesReader.unsimulated(cluster))
        .isEqualTo(matters ? cluster.warnings() : List.of());
  }

  @Test
  void countsUselessFilesPastTheFirstFew() throws IOException {
    for (int i = 0; i < 200; i++) {
      write("junk/" + i + ".json", "[\"no\"]");
    }
    write("nodes.json", "[");
    Cluster cluster = KubernetesReader.readCluster(folder);
    assertThat(cluster.warnings()).hasSize(7).last().asString().contains("195 more");
    assertThat(KubernetesReader.unsimulated(cluster)).hasSize(1);
  }

  @Test
  void tellsKindlessObjectsByTheirFields() throws IOException {
    write("a.json", "[{metadata: {name: n}, status: {allocatable: {pods: 9}}}]");
    write("b.json", "{items: [{metadata: {name: q}, spec: {nodeName: n, containers: [{}]}}]}");
    Cluster cluster = KubernetesReader.readCluster(folder);
    assertThat(cluster.nodes()).extracting(Node::name).containsExactly("n");
    assertThat(cluster.pods()).hasSize(2);
    assertThat(cluster.warnings()).isEmpty();

    write("insights-operator/gathers.json", "{}");
    assertThat(KubernetesReader.unsimulated(KubernetesReader.readCluster(folder)))
        .singleElement()
        .asString()
        .contains("only some pods");
  }

  @Test
  void brokenManifestIsALostWorkload() throws IOException {
    write("web.yaml", "kind: Deployment\nspec:\n  replicas: {{ .Values.n }}\n");
    Manifests read = KubernetesReader.readWorkloads(Texts.EMPTY, folder);
    assertThat(read.workloads()).hasSize(1);
    assertThat(KubernetesReader.unsimulated(read.cluster()))
        .singleElement()
        .asString()
        .contains("web.yaml:3");
  }

  @Test
  void wrongValuesAndBrokenNodeGroupsAreStillErrors() throws IOException {
    write("groups/a.yaml", "{kind: Node, metadata: {name: a}}");
    write("groups/b.yaml", "{kind: NodeGroup, metadata: {");
    assertThatThrownBy(
            () ->
                KubernetesReader.readNodeGroups(
                    List.of(Input.of(folder.resolve("groups"))), warning -> {}))
        .hasMessageContaining("b.yaml:1: not valid YAML");
    write("wrong.yaml", Texts.podWithResources("requests: {cpu: lots}"));
    assertThatThrownBy(() -> KubernetesReader.readCluster(folder))
        .hasMessageContaining("is not a quantity");
  }

  @Test
  void emptyStateIsAFailedExportButEmptyManifestsAreNot() {
    assertThat(KubernetesReader.unsimulated(Texts.cluster(""))).hasSize(1);
    List<Input> inputs = List.of(Input.ofText("empty", ""), Input.of(folder));
    Manifests read = KubernetesReader.readWorkloads(Texts.EMPTY, inputs, "default");
    assertThat(KubernetesReader.unsimulated(read.cluster())).isEmpty();
  }

  @Test
  void dumpRemembersWhatItLacks() throws IOException {
    write("nodes.json", "{");
    Path dump = folder.resolve(".dump.json");
    Dump.save(List.of(Input.of(folder)), dump);
    assertThat(KubernetesReader.unsimulated(KubernetesReader.readCluster(dump)))
        .singleElement()
        .asString()
        .contains("nodes.json");
  }

  @ParameterizedTest
  @CsvSource({"PodList, abc, 1", "PodList, '', 0", "EventList, abc, 0"})
  void onePageOfAListIsSaidToBeOne(String kind, String token, int said) {
    String list = "{kind: " + kind + ", metadata: {continue: '" + token + "'}, items: []}";
    assertThat(KubernetesReader.unsimulated(Texts.cluster(list))).hasSize(said);
  }
}
