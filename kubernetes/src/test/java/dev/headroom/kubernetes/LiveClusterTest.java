package dev.headroom.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.headroom.core.Cluster;
import dev.headroom.core.Features;
import dev.headroom.core.NodeLoad;
import dev.headroom.core.Pod;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Reads a stand-in for the API server on loopback, which answers 404 to what a test leaves out. */
class LiveClusterTest {
  private record Answer(int code, String body) {}

  private final Map<String, Answer> answers = new HashMap<>();
  private final List<String> requests = new CopyOnWriteArrayList<>();
  private final List<String> progress = new ArrayList<>();
  private HttpServer server;
  private Path kubeconfig;

  @BeforeEach
  void start(@TempDir Path folder) throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getByName("127.0.0.1"), 0), 0);
    server.createContext("/", this::answer);
    server.start();
    Files.writeString(folder.resolve("token"), "from-file\n");
    kubeconfig =
        Files.writeString(
            folder.resolve("kubeconfig"),
            """
            apiVersion: v1
            kind: Config
            current-context: usual
            clusters: [{name: c, cluster: {server: "http://127.0.0.1:%d"}}]
            users: [{name: u, user: {token: t}}, {name: v, user: {tokenFile: token}}]
            contexts:
            - {name: usual, context: {cluster: c, user: u}}
            - {name: other, context: {cluster: c, user: v, namespace: shop}}
            - {name: dangling, context: {cluster: gone, user: u}}
            """
                .formatted(server.getAddress().getPort()));
    answers.put("/api/v1/nodes", page("Node", "n", ""));
    answers.put("/api/v1/pods", page("Pod", "a", "x+y"));
    answers.put("/api/v1/pods&continue=x%2By", page("Pod", "b", ""));
  }

  @AfterEach
  void stop() {
    server.stop(0);
  }

  private static Answer page(String kind, String name, String next) {
    return new Answer(
        200,
        ("{'kind':'%sList','metadata':{'continue':'%s'},'items':[{'metadata':{'name':'%s'},"
                + "'status':{'allocatable':{'pods':'9'}}}]}")
            .formatted(kind, next, name)
            .replace('\'', '"'));
  }

  private void answer(HttpExchange exchange) throws IOException {
    requests.add(
        exchange.getRequestMethod() + " " + exchange.getRequestHeaders().getFirst("Authorization"));
    String address = exchange.getRequestURI().toString().replace("?limit=500", "");
    Answer answer = answers.getOrDefault(address, new Answer(404, "404 page not found"));
    byte[] body = answer.body().getBytes(StandardCharsets.UTF_8);
    exchange.getResponseHeaders().add("Connection", "close");
    exchange.sendResponseHeaders(answer.code(), body.length);
    exchange.getResponseBody().write(body);
    exchange.close();
  }

  private Cluster read(String context) {
    try (LiveCluster live = LiveCluster.connect(kubeconfig, context)) {
      return KubernetesReader.readCluster(
          List.of(live.input((kind, count) -> progress.add(count + " " + kind))));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{\"minor\":\"36+\",\"gitVersion\":\"v1.36.2-eks-3\"}|36",
        "{\"emulationMinor\":\"35\",\"gitVersion\":\"v1.37.0\"}|35",
        "{\"minor\":\"37\",\"gitVersion\":\"v0.0.0-master\"}|37",
        "<html>|34"
      })
  void theServersVersionIsFollowedAndDumped(String version, int minor) throws IOException {
    answers.put("/version", new Answer(200, version));
    try (LiveCluster live = LiveCluster.connect(kubeconfig, null)) {
      ByteArrayOutputStream dump = new ByteArrayOutputStream();
      Dump.write(List.of(live.input()), dump);
      for (Input input :
          List.of(live.input(), Input.ofText("dump", dump.toString(StandardCharsets.UTF_8)))) {
        assertThat(Features.of(KubernetesReader.readCluster(List.of(input)).objects()).minor())
            .isEqualTo(minor);
      }
    }
  }

  @Test
  void listsPageByPageAndOnlyReads() {
    Cluster cluster = read(null);
    assertThat(cluster.pods()).extracting(Pod::name).containsExactly("a", "b");
    assertThat(cluster.warnings()).isEmpty();
    assertThat(progress).containsExactly("1 nodes", "1 pods", "2 pods");
    assertThat(requests).containsOnly("GET Bearer t");
  }

  @Test
  void contextChoosesUserAndNamespace() {
    read("other");
    assertThat(requests).containsOnly("GET Bearer from-file");
    try (LiveCluster usual = LiveCluster.connect(kubeconfig, null);
        LiveCluster other = LiveCluster.connect(kubeconfig, "other")) {
      assertThat(usual.namespace()).isEqualTo("default");
      assertThat(other.namespace()).isEqualTo("shop");
    }
  }

  @Test
  void readsTheMetricsThatAreServedAndGoesWithoutTheRest() {
    answers.put("/apis/slo.koordinator.sh/v1alpha1/nodemetrics", new Answer(403, "{}"));
    answers.put("/apis/metrics.k8s.io/v1beta1/nodes", page("NodeMetrics", "n", ""));
    answers.put("/apis/metrics.k8s.io/v1beta1/pods", new Answer(500, "{}"));
    Cluster cluster = read(null);
    assertThat(cluster.objects().list(NodeLoad.class))
        .extracting(NodeLoad::name)
        .containsExactly("n");
    assertThat(cluster.warnings()).isEmpty();
  }

  @Test
  void forbiddenOptionalKindIsAWarning() {
    answers.put("/apis/policy/v1/poddisruptionbudgets", new Answer(403, "{}"));
    assertThat(read(null).warnings())
        .singleElement()
        .asString()
        .contains("poddisruptionbudgets is forbidden");
    assertThat(KubernetesReader.unsimulated(read(null))).isEqualTo(read(null).warnings());
  }

  @ParameterizedTest
  @ValueSource(strings = {"nodes", "pods"})
  void forbiddenNodesOrPodsAreAFailure(String kind) {
    answers.put(
        "/api/v1/" + kind, new Answer(403, "{\"kind\":\"Status\",\"message\":\"not for you\"}"));
    assertThatThrownBy(() -> read(null))
        .isInstanceOf(UncheckedIOException.class)
        .hasMessageContainingAll("cannot list " + kind, "not for you (HTTP 403)");
  }

  @Test
  void brokenPageIsTheServersFailureNotTheUsers() {
    answers.put("/api/v1/pods", new Answer(200, "<html>Please sign in</html>"));
    assertThatThrownBy(() -> read(null))
        .isInstanceOf(UncheckedIOException.class)
        .hasMessageContaining("cannot list pods");
  }

  @Test
  void expiredListGoesOnWithAWarning() {
    answers.put(
        "/api/v1/pods&continue=x%2By",
        new Answer(410, "{\"kind\":\"Status\",\"metadata\":{\"continue\":\"z\"}}"));
    answers.put("/api/v1/pods&continue=z", page("Pod", "c", ""));
    Cluster cluster = read(null);
    assertThat(cluster.pods()).extracting(Pod::name).containsExactly("a", "c");
    assertThat(cluster.warnings()).singleElement().asString().contains("different moments");
  }

  @Test
  void wrongContextIsRefusedRatherThanReplaced() {
    assertThatThrownBy(() -> LiveCluster.connect(kubeconfig, "prod"))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageEndingWith("no context named prod; it has [dangling, other, usual]");
    assertThatThrownBy(() -> LiveCluster.connect(kubeconfig, "dangling"))
        .hasMessageEndingWith("names no server");
  }

  @Test
  void brokenKubeconfigIsNotQuoted() throws IOException {
    Files.writeString(kubeconfig, "token: [SECRET");
    assertThatThrownBy(() -> LiveCluster.connect(kubeconfig, null))
        .hasMessage(kubeconfig + ": not a valid kubeconfig");
  }
}
