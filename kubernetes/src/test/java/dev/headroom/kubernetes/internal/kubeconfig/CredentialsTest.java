package dev.headroom.kubernetes.internal.kubeconfig;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.headroom.kubernetes.InvalidInputException;
import dev.headroom.kubernetes.internal.transport.Api;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Credentials over a connection's life. A server on loopback is the OIDC issuer too. */
class CredentialsTest {
  private static final String FRESH_ID = jwt(99_999_999_999L);

  private final List<String> tokens = new CopyOnWriteArrayList<>();
  private final Set<String> revoked = ConcurrentHashMap.newKeySet();
  @TempDir private Path folder;
  @AutoClose private Api api;
  private HttpServer server;
  private String address;

  @BeforeEach
  void start() throws IOException {
    server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    server.createContext("/", this::answer);
    server.start();
    address = "http://127.0.0.1:" + server.getAddress().getPort();
  }

  @AfterEach
  void stop() {
    server.stop(0);
  }

  private static String jwt(long expiry) {
    byte[] claims = ("{\"exp\":" + expiry + "}").getBytes(UTF_8);
    return "h." + Base64.getUrlEncoder().withoutPadding().encodeToString(claims) + ".s";
  }

  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      String body = "{}";
      boolean accepted = true;
      switch (exchange.getRequestURI().getPath()) {
        case "/.well-known/openid-configuration" ->
            body = "{'token_endpoint':'" + address + "/token'}";
        case "/token" -> {
          String form = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
          accepted = form.contains("refresh_token=first&client_id=me");
          body = "{'id_token':'" + FRESH_ID + "','refresh_token':'second'}";
        }
        default -> {
          String token = exchange.getRequestHeaders().getFirst("Authorization").substring(7);
          tokens.add(token);
          accepted = !revoked.contains(token);
        }
      }
      exchange.sendResponseHeaders(accepted ? 200 : 401, 0);
      exchange.getResponseBody().write(body.replace('\'', '"').getBytes(UTF_8));
    }
  }

  private void connect(String cluster, String user) throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("config"),
            """
            current-context: c
            contexts: [{name: c, context: {cluster: c, user: u}}]
            clusters: [{name: c, cluster: {server: "%s", %s}}]
            users: [{name: u, user: {%s}}]
            """
                .formatted(address, cluster, user));
    api = new Kubeconfigs(Map.of(), folder).find(file, null, null).connect();
  }

  private int call() throws IOException {
    try (Api.Response response = api.get("/api", Duration.ofMinutes(1))) {
      return response.code();
    }
  }

  /** Connects with a plugin whose token has one more x on each run. */
  private void connectWithPlugin(String expiry) throws IOException {
    Path script =
        Files.writeString(
            folder.resolve("plugin"),
            """
            printf x >>"$0.runs"
            printf '{"apiVersion":"client.authentication.k8s.io/v1beta1","status":
              {"token":"%%s","expirationTimestamp":"%s"}}' "$(cat "$0.runs")"
            """
                .formatted(expiry));
    connect(
        "",
        "exec: {apiVersion: client.authentication.k8s.io/v1beta1, command: sh, args: ['%s']}"
            .formatted(script));
  }

  @Test
  void aPluginRunsAgainWhenItsTokenHasExpired() throws IOException {
    connectWithPlugin("2020-01-01T01:00:00+01:00");
    call();
    call();
    assertThat(tokens).containsExactly("x", "xx");
  }

  @Test
  void aPluginsTokenIsKeptUntilTheServerRejectsIt() throws IOException {
    connectWithPlugin("2999-01-01T00:00:00Z");
    call();
    revoked.add("x");
    assertThat(call()).isEqualTo(200);
    call();
    assertThat(tokens).containsExactly("x", "x", "xx", "xx");
  }

  @Test
  void aTokenFileMayRotateAndBeAbsentMeanwhile() throws IOException {
    Path file = Files.writeString(folder.resolve("token"), "old");
    connect("", "tokenFile: token");
    Files.delete(file);
    call();
    Files.writeString(file, "new");
    call();
    assertThat(tokens).containsExactly("old", "new");
  }

  @Test
  void anExpiredIdTokenIsRenewedAndSavedForKubectl() throws IOException {
    connect(
        "",
        ("auth-provider: {name: oidc, config: {idp-issuer-url: '%s/', client-id: me,"
                + " id-token: %s, refresh-token: 'first', note: first}}")
            .formatted(address, jwt(1)));
    call();
    call();
    assertThat(tokens).containsExactly(FRESH_ID, FRESH_ID);
    assertThat(folder.resolve("config"))
        .content()
        .contains("id-token: \"" + FRESH_ID + "\", refresh-token: \"second\", note: first}");
  }

  @Test
  void aPodFindsItsServiceAccount() throws IOException {
    Files.writeString(folder.resolve("namespace"), "shop\n");
    Map<String, String> pod =
        Map.of("HOME", folder.toString(), "KUBERNETES_SERVICE_HOST", "127.0.0.1");
    Context context = new Kubeconfigs(pod, folder).find(null, null, null);
    assertThat(context.namespace()).isEqualTo("shop");
    assertThatThrownBy(context::connect)
        .hasMessage(
            "the service account in %s: certificate-authority: names a file that does not exist",
            folder);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "proxy-url: 'ftp://u:SECRET@h' | '' | cluster c: proxy-url: must be an http, https or socks5 URL",
        "certificate-authority-data: SECRET00 | '' | cluster c: certificate-authority-data: holds no PEM certificate",
        "'' | token: [SECRET] | user u: token: must be a single value",
        "'' | tokenFile: SECRET | user u: tokenFile: names a file that does not exist",
        "'' | client-certificate: SECRET | user u: client-certificate: names a file that does not exist",
        "'' | as-groups: [SECRET] | user u: as-groups: needs a user to act as, in the field as",
        "'' | exec: {args: [SECRET]} | user u: exec.command: is required",
        "'' | auth-provider: {name: gcp} | user u: auth-provider.name: must be oidc; the other providers are now exec plugins"
      })
  void aFaultIsNamedAndNotQuoted(String cluster, String user, String message) {
    assertThatThrownBy(() -> connect(cluster, user))
        .isInstanceOf(InvalidInputException.class)
        .hasMessage(folder.resolve("config") + ": " + message);
  }

  @Test
  void aTokenCannotAddAHeader() throws IOException {
    connect("", "token: \"SECRET\\nX-Other: 1\"");
    assertThatThrownBy(this::call)
        .hasMessage("the token holds a character that no header can carry");
  }
}
