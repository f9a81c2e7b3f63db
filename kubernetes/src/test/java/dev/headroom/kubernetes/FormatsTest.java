package dev.headroom.kubernetes;

import static dev.headroom.kubernetes.Texts.cluster;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headroom.core.Cluster;
import dev.headroom.core.Labels;
import dev.headroom.core.Node;
import dev.headroom.core.Pod;
import dev.headroom.core.Resources;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class FormatsTest {
  private static final String JSON =
      "{\"apiVersion\":\"v1\",\"kind\":\"Pod\",\"metadata\":{\"name\":\"p\",\"labels\":{\"a\":\"é\"}},\n"
          + "\"spec\":{\"containers\":[{\"resources\":{\"requests\":{\"cpu\":0.5}}}]}}";
  private static final String YAML =
      """
      # a comment
      apiVersion: v1
      kind: Pod
      metadata:
        name: p
        labels: {a: é}
      spec:
        containers:
        - resources:
            requests:
              cpu: 0.5
      """;
  private static final String BODY =
      "metadata: {name: p, labels: {a: é}}, spec: {containers: [{resources: {requests: {cpu: 500m}}}]}";
  private static final Pod POD = Pod.builder("p").label("a", "é").requests("cpu", "500m").build();

  @TempDir Path folder;

  static Stream<String> spellings() {
    String kindless = JSON.replace("\"apiVersion\":\"v1\",\"kind\":\"Pod\",", "");
    return Stream.of(
        JSON,
        YAML,
        YAML.replace("\n", "\r\n"),
        "---\n---\n# nothing\n---\n" + YAML + "...\n---\nnull\n",
        YAML.replace("spec:", "spec:\t").replace("cpu: 0.5", "cpu:\t\"0.5\"\t# half"),
        YAML.replace("{a: é}", "{\n\ta:\té\n\t}"),
        "%YAML 1.1\n---\n" + YAML,
        "{kind: Pod, " + BODY + "}",
        "{" + BODY + ", kind: Pod}",
        "{items: [null, {kind: Pod, " + BODY + "}], kind: List}",
        "{kind: PodList, items: [{" + BODY + "}]}",
        "{items: [{" + BODY + "}], kind: PodList}",
        "{kind: List, items: [{items: [{"
            + BODY
            + "}], kind: PodList}, {kind: List, items: null}]}",
        "{\"items\":[" + kindless + "],\"kind\":\"PodList\"}",
        "[" + JSON + "]",
        "{\"kind\":\"ConfigMap\"}\n" + JSON,
        "{\"kind\":\"ConfigMap\"}\n---\n" + JSON,
        "// a comment\n" + JSON.replace("}}]", "}},]"),
        "kind: List\nitems: []\nkind: List\nitems:\n- {kind: Pod, " + BODY + "}",
        "items:\n- {kind: Pod, " + BODY + "}\nkind: List\nitems: []\nkind: List",
        YAML + "  affinity: null\n  tolerations: {}\n  nodeSelector: []\n  volumes: [null]\n",
        YAML + "        memory: null\n",
        "x: &all {kind: Pod, " + BODY + "}\n<<: *all",
        "x: [&a {cpu: 9}, &b {cpu: .5}]\n" + YAML.replace("cpu: 0.5", "<<: [*b, *a]"),
        "x: &a {cpu: 9}\n" + YAML + "        <<: *a",
        "x: [&n 9, &n 0.5, &r {cpu: *n}, &n 7]\n" + YAML.replace("cpu: 0.5", "<<: *r"),
        YAML + "---\n{apiVersion: longhorn.io/v1beta2, kind: Node, metadata: {name: other}}",
        YAML + "---\n{apiVersion: example.com/v1, items: [1, two], kind: Basket}",
        YAML + "---\n{kind: Secret, metadata: {name: s}, data: {a: " + "x".repeat(200_000) + "}}");
  }

  @ParameterizedTest
  @MethodSource("spellings")
  void readsEachSpellingAlike(String text) {
    Cluster cluster = cluster(text);
    assertThat(cluster.pods()).containsExactly(POD);
    assertThat(cluster.nodes()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"})
  void readsEachEncoding(String name) throws IOException {
    for (String text : List.of(JSON, YAML)) {
      byte[] marked = ((char) 0xFEFF + text).getBytes(name);
      assertThat(read(marked).pods()).containsExactly(POD);
      assertThat(read(gzip(marked)).pods()).containsExactly(POD);
      assertThat(read(text.getBytes(name)).pods()).containsExactly(POD);
    }
  }

  @Test
  void refusesABlockThatIsIndentedWithTabs() {
    assertThatThrownBy(() -> cluster(YAML.replace("  name: p", "\tname: p")))
        .hasMessageContaining("in.yaml:5: not valid YAML");
  }

  @Test
  void readsJoinedGzipFilesFromAStream() throws IOException {
    InputStream joined =
        new SequenceInputStream(
            new ByteArrayInputStream(gzip(utf8("kind: ConfigMap\n---\n"))),
            new ByteArrayInputStream(gzip(utf8((char) 0xFEFF + YAML))));
    assertThat(KubernetesReader.readCluster(List.of(Input.of("-", joined))).pods())
        .containsExactly(POD);
  }

  @ParameterizedTest
  @CsvSource({
    "1e3, 1000",
    "1.5e+3, 1500",
    "1_000, 1000",
    "0x10, 16",
    "010, 8",
    "'\"010\"', 10",
    "0, 0"
  })
  void readsUnquotedNumbersAsKubernetesDoes(String written, long bytes) {
    Pod pod = cluster(Texts.podWithResources("requests: {memory: " + written + "}")).pods().get(0);
    assertThat(pod.spec().requests().get("memory")).isEqualTo(bytes);
  }

  @Test
  void keepsUnquotedLabelsAsWritten() {
    assertThat(
            cluster("{kind: Pod, metadata: {name: 1, labels: {a: 1.10, b: yes, c: , 7: 007}}}")
                .pods()
                .get(0)
                .labels())
        .isEqualTo(Labels.of("a", "1.10", "b", "yes", "c", "", "7", "007"));
  }

  @Test
  void readsTheFolderThatClusterInfoDumpWrites() throws IOException {
    Files.createDirectories(folder.resolve("default/p"));
    Files.createDirectories(folder.resolve(".git"));
    Files.writeString(folder.resolve("default/p/logs.txt"), "{ not: [valid");
    Files.writeString(folder.resolve(".git/x.json"), "{ not: [valid");
    Files.writeString(
        folder.resolve("default/events.json"),
        "{\"kind\":\"EventList\",\"items\":[{\"metadata\":{}}]}");
    Files.write(
        folder.resolve("default/pods.yaml.gz"),
        gzip(utf8("{items: [{" + BODY + "}], kind: PodList}")));
    Files.writeString(
        folder.resolve("nodes.json"),
        "{\"kind\":\"NodeList\",\"items\":[{\"metadata\":{\"name\":\"n\"},\"status\":{\"capacity\":{\"pods\":9}}}]}");
    Files.createSymbolicLink(folder.resolve("default/loop"), folder);

    Cluster cluster = KubernetesReader.readCluster(folder);

    assertThat(cluster.pods()).containsExactly(POD);
    assertThat(cluster.nodes())
        .extracting(Node::allocatable)
        .containsExactly(Resources.of("pods", "9"));
    assertThat(cluster.warnings())
        .singleElement()
        .asString()
        .contains("cluster-info dump", "no volume claims, disruption budgets");
  }

  @Test
  void readsClusterInfoDumpWithTheLogsThatItPrintsBetweenLists() {
    String logs =
        "\n==== START logs for container c of pod default/p ====\n{ not: [valid\n"
            + "==== END logs for container c of pod default/p ====\n";
    assertThat(cluster("{\"kind\":\"NodeList\",\"items\":[]}" + logs + JSON).pods())
        .containsExactly(POD);
  }

  @Test
  void namesAMissingFileAndAnEmptyFolder() {
    assertThatThrownBy(() -> KubernetesReader.readCluster(folder.resolve("x.json")))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageEndingWith("x.json: no such file or folder");
    assertThatThrownBy(() -> KubernetesReader.readCluster(folder))
        .hasMessageContaining("holds no .json");
  }

  @Test
  void refusesACutGzipFile() throws IOException {
    byte[] whole = gzip(utf8(YAML));
    assertThatThrownBy(() -> read(Arrays.copyOf(whole, whole.length / 2)))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("cut short");
  }

  private static Cluster read(byte[] bytes) {
    return KubernetesReader.readCluster(List.of(Input.of("in", new ByteArrayInputStream(bytes))));
  }

  private static byte[] utf8(String text) {
    return text.getBytes(StandardCharsets.UTF_8);
  }

  private static byte[] gzip(byte[] plain) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(bytes)) {
      out.write(plain);
    }
    return bytes.toByteArray();
  }
}
