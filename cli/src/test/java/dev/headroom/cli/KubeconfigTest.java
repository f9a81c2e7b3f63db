package dev.headroom.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Finding the cluster. A stand-in on loopback has one node, named after the caller's token. */
class KubeconfigTest {
  @TempDir Path home;
  private HttpServer server;

  @BeforeEach
  void start() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getByName("127.0.0.1"), 0), 0);
    server.createContext("/", KubeconfigTest::answer);
    server.start();
    Files.createDirectory(home.resolve(".kube"));
    kubeconfig(".kube/config", "home");
  }

  @AfterEach
  void stop() {
    server.stop(0);
  }

  private static void answer(HttpExchange exchange) throws IOException {
    String token = exchange.getRequestHeaders().getFirst("Authorization").replace("Bearer ", "");
    String items =
        exchange.getRequestURI().getPath().equals("/api/v1/nodes")
            ? "{'kind':'Node','metadata':{'name':'%s'},'status':{'allocatable':{'cpu':1}}}"
                .formatted(token)
            : "";
    byte[] body =
        "{'kind':'List','items':[%s]}".formatted(items).replace('\'', '"').getBytes(UTF_8);
    exchange.getResponseHeaders().add("Connection", "close");
    exchange.sendResponseHeaders(200, body.length);
    exchange.getResponseBody().write(body);
    exchange.close();
  }

  /** Writes a kubeconfig whose context, namespace and token all have one name. */
  private String kubeconfig(String file, String name) throws IOException {
    String text =
        """
        apiVersion: v1
        kind: Config
        current-context: %1$s
        clusters: [{name: %1$s, cluster: {server: "http://127.0.0.1:%2$d"}}]
        users: [{name: %1$s, user: {token: %1$s}}]
        contexts: [{name: %1$s, context: {cluster: %1$s, user: %1$s, namespace: %1$s}}]
        """
            .formatted(name, server.getAddress().getPort());
    return Files.writeString(home.resolve(file), text).toString();
  }

  private Run explain(String flags, String... kubeconfigs) throws Exception {
    Path pod =
        Files.writeString(
            home.resolve("pod.yaml"),
            "{kind: Pod, metadata: {name: web}, spec: {containers: [{name: c}]}}");
    return Run.inNewJvm(
        "-Duser.home=" + home,
        "explain -o json -f " + pod + flags,
        kubeconfigs.length == 0
            ? Map.of("HOME", home.toString())
            : Map.of(
                "HOME",
                home.toString(),
                "KUBECONFIG",
                String.join(File.pathSeparator, kubeconfigs)));
  }

  private static void assertUsed(Run run, String context) {
    assertThat(run.json().at("/pods/0/name").asText()).isEqualTo(context + "/web");
    assertThat(run.json().at("/pods/0/feasibleNodes/0").asText()).isEqualTo(context);
  }

  @Test
  void theHomeFolderIsTheDefault() throws Exception {
    assertUsed(explain(""), "home");
  }

  @Test
  void anEmptyVariableCountsAsUnset() throws Exception {
    assertUsed(explain("", ""), "home");
  }

  @Test
  void theVariablesFilesAreMergedAndTheFirstWins() throws Exception {
    String[] files = {
      home.resolve("absent").toString(), kubeconfig("1", "first"), kubeconfig("2", "second")
    };
    assertUsed(explain("", files), "first");
    assertUsed(explain(" --context second", files), "second");
  }

  @Test
  void theFlagComesBeforeTheVariable() throws Exception {
    assertUsed(explain(" --kubeconfig " + kubeconfig("1", "flag"), kubeconfig("2", "set")), "flag");
  }

  @Test
  void aVariableThatNamesNoFileDoesNotFallBackToTheHomeFolder() throws Exception {
    explain("", home.resolve("absent").toString()).assertRefused("found no kubeconfig");
  }
}
