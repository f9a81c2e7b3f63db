package dev.headroom.conformance.live;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.conformance.plane.Manifests;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Base64;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * What a server on loopback sees of a client that is given a kubeconfig. One subclass holds
 * Headroom to these values, and another kubectl.
 */
abstract class KubeconfigCases {
  private static final String V1 = "client.authentication.k8s.io/v1";
  private static final String EXEC =
      "exec: {apiVersion: " + V1 + ", interactiveMode: Never, command: ./plugin, %s}";
  private static final Map<String, String> TOKEN = Map.of("authorization", "Bearer t");

  /** An environment that changes nothing, but needs a process of the client's own. */
  private static final Map<String, String> OWN_PROCESS = Map.of("LC_ALL", "C");

  @TempDir Path folder;
  @AutoClose private StandIn server;

  /** Lists the nodes with {@code kubeconfig}, from another folder than the file's. */
  abstract Command list(Path kubeconfig, Map<String, String> environment) throws Exception;

  @BeforeEach
  void start() throws Exception {
    server = new StandIn("127.0.0.1", "api.invalid");
    Files.createDirectory(folder.resolve("kube"));
    write("ca.crt", Identity.AUTHORITY.certificatePem());
  }

  private Path write(String name, String text) throws IOException {
    return Files.writeString(folder.resolve("kube").resolve(name), text);
  }

  private Path kubeconfig(String host, String cluster, String user) throws IOException {
    return write(
        "config",
        """
        current-context: c
        contexts: [{name: c, context: {cluster: c, user: u}}]
        clusters: [{name: c, cluster: {server: "https://%s:%d", %s}}]
        users: [{name: u, user: {%s}}]
        """
            .formatted(host, server.port(), cluster, user));
  }

  private Path kubeconfig(String user) throws IOException {
    return kubeconfig("127.0.0.1", "certificate-authority: ca.crt", user);
  }

  private void plugin(String script, String status) throws IOException {
    String answer =
        "{\"apiVersion\":\"" + V1 + "\",\"kind\":\"ExecCredential\",\"status\":" + status;
    Path file = write("plugin", "#!/bin/sh\n" + script + "\nprintf %s '" + answer + "}'\n");
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
  }

  private Map<String, String> caller(Path kubeconfig) throws Exception {
    list(kubeconfig, Map.of()).answer();
    return server.callers.get(0);
  }

  private String refusal(Path kubeconfig, Map<String, String> environment) throws Exception {
    Command command = list(kubeconfig, environment);
    assertThat(command.status()).isNotZero();
    assertThat(server.callers).isEmpty();
    return command.err();
  }

  private static String base64(String text) {
    return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
  }

  @Test
  void aPluginMayWriteToStandardError() throws Exception {
    plugin("echo 'a newer version is out' >&2", "{\"token\":\"t\"}");
    Command command = list(kubeconfig(EXEC.formatted("")), OWN_PROCESS);
    assertThat(command.err()).contains("a newer version is out");
    assertThat(server.callers).containsOnly(TOKEN);
  }

  @Test
  void aPluginThatFailsIsHeardAndNobodyCallsAnonymously() throws Exception {
    plugin("echo 'please log in' >&2; exit 7", "{}");
    assertThat(refusal(kubeconfig(EXEC.formatted("")), OWN_PROCESS))
        .contains("please log in", "exit code 7");
  }

  @Test
  void aMissingPluginShowsItsHint() throws Exception {
    String user = EXEC.formatted("installHint: install it first").replace("./", "no-such-");
    assertThat(refusal(kubeconfig(user), Map.of())).contains("no-such-plugin", "install it first");
  }

  @ParameterizedTest
  @CsvSource({"{}", "'{\"clientKeyData\":\"SECRET\"}'", "'{\"token\":[\"SECRET\"]}'"})
  void aPluginsUnusableAnswerIsRefusedAndNotQuoted(String status) throws Exception {
    plugin("", status);
    assertThat(refusal(kubeconfig(EXEC.formatted("")), Map.of()))
        .isNotEmpty()
        .doesNotContain("SECRET");
  }

  @Test
  void aPluginGetsItsArgumentsAndVariablesAsTheyAre() throws Exception {
    plugin("printf '%s\\n' \"$@\" \"$V\" >\"$0.seen\"", "{\"token\":\"t\"}");
    String settings =
        "args: ['a$b', 'CORP\\me', 'x;y', 'two words', '', '\"', '*', 2012-10-17, 8000:18],"
            + " env: [{name: V, value: '$HOME `id`'}]";
    assertThat(caller(kubeconfig(EXEC.formatted(settings)))).isEqualTo(TOKEN);
    assertThat(Files.readAllLines(folder.resolve("kube/plugin.seen")))
        .containsExactly(
            "a$b",
            "CORP\\me",
            "x;y",
            "two words",
            "",
            "\"",
            "*",
            "2012-10-17",
            "8000:18",
            "$HOME `id`");
  }

  @ParameterizedTest
  @CsvSource({"true", "false"})
  void aPluginIsToldOfTheClusterIfItAsks(boolean asks) throws Exception {
    plugin("printf %s \"$KUBERNETES_EXEC_INFO\" >\"$0.seen\"", "{\"token\":\"t\"}");
    caller(
        kubeconfig(
            "127.0.0.1",
            "certificate-authority: ca.crt, tls-server-name: api.invalid, extensions: [{name:"
                + " client.authentication.k8s.io/exec, extension: {audience: a, tries: 2}}]",
            EXEC.formatted("provideClusterInfo: " + asks)));
    String cluster =
        ("cluster: {server: 'https://127.0.0.1:%d', tls-server-name: api.invalid,"
                + " certificate-authority-data: '%s', config: {audience: a, tries: 2}},")
            .formatted(server.port(), base64(Identity.AUTHORITY.certificatePem()));
    assertThat(Manifests.JSON.readTree(folder.resolve("kube/plugin.seen").toFile()))
        .isEqualTo(
            Manifests.yaml(
                "{kind: ExecCredential, apiVersion: %s, spec: {%s interactive: false}}",
                V1, asks ? cluster : ""));
  }

  @Test
  void aPluginMayGiveACertificate() throws Exception {
    Identity user = Identity.of("EC", "ada");
    plugin(
        "",
        Manifests.JSON.writeValueAsString(
            Map.of("clientCertificateData", user.certificatePem(), "clientKeyData", user.pkcs8())));
    assertThat(caller(kubeconfig(EXEC.formatted("")))).isEqualTo(Map.of("subject", "CN=ada"));
  }

  @Test
  void aPluginIsNotRunForAUserWhoHasAToken() throws Exception {
    plugin("exit 1", "{}");
    assertThat(caller(kubeconfig("token: t, " + EXEC.formatted("")))).isEqualTo(TOKEN);
  }

  @ParameterizedTest
  @CsvSource({
    "http,''",
    "http,ada:p%40ss@",
    "https,''",
    "https,ada:p%40ss@",
    "socks5,''",
    "socks5,ada:p%40ss@"
  })
  void aProxyIsUsedAndLooksTheServerUp(String scheme, String user) throws Exception {
    try (Tunnel proxy = new Tunnel(scheme.equals("https"), !user.isEmpty(), server.port())) {
      String cluster =
          "certificate-authority: ca.crt, proxy-url: '%s://%s127.0.0.1:%d'"
              .formatted(scheme, user, proxy.port());
      assertThat(caller(kubeconfig("api.invalid", cluster, "token: t")))
          .isEqualTo(Map.of("authorization", "Bearer t", "sni", "api.invalid"));
      assertThat(proxy.asked).containsExactly(user.replace("%40", "@") + "api.invalid");
    }
  }

  @Test
  void theEnvironmentMayNameTheProxy() throws Exception {
    try (Tunnel proxy = new Tunnel(false, false, server.port())) {
      Path kubeconfig = kubeconfig("api.invalid", "certificate-authority: ca.crt", "token: t");
      list(kubeconfig, Map.of("https_proxy", "127.0.0.1:" + proxy.port())).answer();
      assertThat(proxy.asked).containsExactly("api.invalid");
    }
  }

  @ParameterizedTest
  @CsvSource({"kubernetes", "kube.example.invalid"})
  void theServerNameIsSentAndChecked(String name) throws Exception {
    String cluster = "certificate-authority: ca.crt, tls-server-name: " + name;
    assertThat(refusal(kubeconfig("127.0.0.1", cluster, "token: t"), Map.of())).isNotEmpty();
    server.close();
    server = new StandIn(name);
    assertThat(refusal(kubeconfig("token: t"), Map.of())).isNotEmpty();
    assertThat(caller(kubeconfig("127.0.0.1", cluster, "token: t"))).containsEntry("sni", name);
  }

  @Test
  void anUnknownAuthorityIsRefusedUnlessChecksAreOff() throws Exception {
    assertThat(refusal(kubeconfig("127.0.0.1", "", "token: t"), Map.of())).contains("certifi");
    assertThat(caller(kubeconfig("127.0.0.1", "insecure-skip-tls-verify: true", "token: t")))
        .isEqualTo(TOKEN);
  }

  @Test
  void aUserMayActAsAnother() throws Exception {
    String user =
        "token: t, as: ada, as-uid: '7', as-groups: [dev, 'system:x'],"
            + " as-user-extra: {example.com/scope: [a, b]}";
    assertThat(caller(kubeconfig(user)))
        .isEqualTo(
            Map.of(
                "authorization", "Bearer t",
                "impersonate-user", "ada",
                "impersonate-uid", "7",
                "impersonate-group", "dev,system:x",
                "impersonate-extra-example.com%2fscope", "a,b"));
  }

  @ParameterizedTest
  @CsvSource({"EC,true", "EC,false", "RSA,true", "RSA,false", "Ed25519,true"})
  void everyKindOfKeyIsRead(String algorithm, boolean pkcs8) throws Exception {
    Identity user = Identity.of(algorithm, "ada");
    String data =
        "client-certificate-data: '%s', client-key-data: '%s'"
            .formatted(
                base64(user.certificatePem()), base64(pkcs8 ? user.pkcs8() : user.traditional()));
    assertThat(caller(kubeconfig(data))).isEqualTo(Map.of("subject", "CN=ada"));
  }

  @Test
  void oneFileMayHoldBothCertificateAndKey() throws Exception {
    Identity user = Identity.of("EC", "ada");
    write("both.pem", "a comment\n" + user.certificatePem() + user.traditional());
    assertThat(caller(kubeconfig("client-certificate: both.pem, client-key: both.pem, token: t")))
        .isEqualTo(Map.of("subject", "CN=ada", "authorization", "Bearer t"));
  }

  @Test
  void aBusyServerIsWaitedFor() throws Exception {
    server.throttled.set(5);
    assertThat(caller(kubeconfig("token: t"))).isEqualTo(TOKEN);
  }

  @Test
  void aTokenFileComesBeforeATokenIfItExists() throws Exception {
    Path kubeconfig = kubeconfig("token: inline, tokenFile: token");
    assertThat(caller(kubeconfig)).containsEntry("authorization", "Bearer inline");
    server.callers.clear();
    write("token", "t\n");
    assertThat(caller(kubeconfig)).isEqualTo(TOKEN);
  }

  @Test
  void aPasswordIsSent() throws Exception {
    assertThat(caller(kubeconfig("username: ada, password: pw")))
        .isEqualTo(Map.of("authorization", "Basic " + base64("ada:pw")));
  }

  @Test
  void otherClientsVariablesAreIgnored() throws Exception {
    try (StandIn other = new StandIn("127.0.0.1")) {
      Map<String, String> variables =
          Map.of(
              "KUBERNETES_MASTER", "https://127.0.0.1:" + other.port(),
              "KUBERNETES_AUTH_TOKEN", "other",
              "KUBERNETES_IMPERSONATE_USERNAME", "other");
      list(kubeconfig("token: t"), variables).answer();
      assertThat(server.callers).containsOnly(TOKEN);
      assertThat(other.callers).isEmpty();
    }
  }

  @Test
  void aKubeconfigMayBeJsonWithTabs() throws Exception {
    Path file = kubeconfig("token: t");
    String json = Manifests.yaml(Files.readString(file)).toPrettyString();
    write("config", json.replace("  ", "\t"));
    assertThat(caller(file)).isEqualTo(TOKEN);
  }

  @Test
  void aKubeconfigMayUseAnchors() throws Exception {
    assertThat(caller(kubeconfig("as: &name t, <<: {token: *name}"))).containsAllEntriesOf(TOKEN);
  }
}
