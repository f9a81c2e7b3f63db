package dev.headroom.kubernetes.internal.kubeconfig;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.headroom.kubernetes.InvalidInputException;
import dev.headroom.kubernetes.internal.transport.Credential;
import dev.headroom.kubernetes.internal.transport.Waits;
import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import okhttp3.HttpUrl;

/**
 * Runs a credential plugin: directly, never through a shell, and with this process's standard error
 * for its prompts and complaints. Mirrors client-go's {@code plugin/pkg/client/auth/exec}.
 */
final class ExecPlugin implements Credential.Source {
  private static final String GROUP = "client.authentication.k8s.io/";
  private static final List<String> VERSIONS = List.of(GROUP + "v1", GROUP + "v1beta1");
  private static final List<String> MODES = List.of("", "Never", "IfAvailable", "Always");
  private static final String CERTIFICATE = "clientCertificateData";
  private static final String KEY = "clientKeyData";

  /** Enough for a login in a browser, while a plugin that hangs does not end a watch for good. */
  private static final Duration LONGEST_RUN = Duration.ofMinutes(10);

  private final Section exec;
  private final String name;
  private final List<String> command = new ArrayList<>();
  private final Map<String, String> variables = new LinkedHashMap<>();
  private final Map<String, Object> spec = new LinkedHashMap<>();

  ExecPlugin(Section exec, Section cluster, HttpUrl server) {
    this.exec = exec;
    String program = exec.text("command");
    name = "the credential plugin " + program;
    if (program.isEmpty()) {
      throw exec.error("command", "is required");
    }
    if (!VERSIONS.contains(exec.text("apiVersion"))) {
      throw exec.error("apiVersion", "must be one of " + String.join(", ", VERSIONS));
    }
    if (!MODES.contains(exec.text("interactiveMode"))) {
      throw exec.error("interactiveMode", "must be one of Never, IfAvailable, Always");
    }
    boolean isPath = program.contains("/") || program.contains(File.separator);
    command.add(isPath ? exec.path("command").toString() : program);
    command.addAll(exec.texts("args"));
    for (Section each : exec.sections("env")) {
      if (!each.text("name").matches("[^=\0]+") || each.text("value").contains("\0")) {
        throw exec.error("env", "holds a variable that no process can be given");
      }
      variables.put(each.text("name"), each.text("value"));
    }
    if (exec.bool("provideClusterInfo")) {
      spec.put("cluster", describe(cluster, server));
    }
  }

  private static Map<String, Object> describe(Section cluster, HttpUrl server) {
    Map<String, Object> info = new LinkedHashMap<>();
    // Plugins key their caches by the address as it was written.
    boolean asWritten = server.equals(HttpUrl.parse(cluster.text("server")));
    info.put("server", asWritten ? cluster.text("server") : server.toString());
    for (String key :
        List.of(
            "tls-server-name", "insecure-skip-tls-verify", "proxy-url", "disable-compression")) {
      if (cluster.has(key) && !Boolean.FALSE.equals(cluster.raw(key))) {
        info.put(key, cluster.raw(key));
      }
    }
    byte[] authority = cluster.data("certificate-authority").getBytes(ISO_8859_1);
    if (authority.length > 0) {
      info.put("certificate-authority-data", Base64.getEncoder().encodeToString(authority));
    }
    info.put("config", null);
    for (Section extension : cluster.sections("extensions")) {
      if (extension.text("name").equals(GROUP + "exec")) {
        info.put("config", extension.raw("extension"));
      }
    }
    return info;
  }

  @Override
  public Credential fetch() throws IOException {
    Map<?, ?> answer = Section.parse(run());
    if (answer == null || answer.isEmpty()) {
      throw new IOException(name + " printed no ExecCredential");
    }
    try {
      return credential(new Section(exec.file(), "the answer of " + name + ": ", answer));
    } catch (InvalidInputException e) {
      throw new IOException(e.getMessage(), e);
    }
  }

  private byte[] run() throws IOException {
    String mode = exec.text("interactiveMode");
    boolean interactive = !mode.equals("Never") && inputIsTerminal();
    if (mode.equals("Always") && !interactive) {
      throw new IOException(name + " is interactive, but standard input is not a terminal");
    }
    Process process = start(interactive);
    try {
      process.getOutputStream().close();
      // On a thread of its own, since an interrupt does not end a read from a pipe.
      FutureTask<byte[]> output = new FutureTask<>(process.getInputStream()::readAllBytes);
      Thread reader = new Thread(output, "headroom-credential-plugin");
      reader.setDaemon(true);
      reader.start();
      int status = Waits.await(process.onExit(), LONGEST_RUN).exitValue();
      if (status != 0) {
        throw new IOException("exit code " + status);
      }
      return Waits.await(output, LONGEST_RUN);
    } catch (IOException e) {
      throw new IOException(name + " failed: " + e.getMessage(), e);
    } finally {
      process.destroyForcibly();
    }
  }

  private Process start(boolean interactive) throws IOException {
    spec.put("interactive", interactive);
    Map<String, Object> info =
        Map.of("kind", "ExecCredential", "apiVersion", exec.text("apiVersion"), "spec", spec);
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .redirectInput(interactive ? Redirect.INHERIT : Redirect.PIPE)
            .redirectError(Redirect.INHERIT);
    builder.environment().putAll(variables);
    builder.environment().put("KUBERNETES_EXEC_INFO", new ObjectMapper().writeValueAsString(info));
    try {
      return builder.start();
    } catch (IOException e) {
      String hint = exec.text("installHint").strip().replaceAll("\\s+", " ");
      throw new IOException(
          name + " was not found, or cannot be run" + (hint.isEmpty() ? "" : ". " + hint), e);
    }
  }

  /** Java 17's console is absent once output is redirected, as in {@code dump > file}. */
  private static boolean inputIsTerminal() {
    try {
      Process test = new ProcessBuilder("test", "-t", "0").redirectInput(Redirect.INHERIT).start();
      return Waits.await(test.onExit(), LONGEST_RUN).exitValue() == 0;
    } catch (IOException noSuchProgram) {
      return false;
    }
  }

  private Credential credential(Section answer) {
    if (!answer.text("apiVersion").equals(exec.text("apiVersion"))) {
      throw answer.error("apiVersion", "must be the kubeconfig's, " + exec.text("apiVersion"));
    }
    Section status = answer.section("status");
    if (status.has(CERTIFICATE) || status.has(KEY)) {
      StoredCredentials.checkPair(
          status, CERTIFICATE, status.text(CERTIFICATE), KEY, status.text(KEY));
    } else if (!status.has("token")) {
      throw answer.error("status", "has neither a token nor a certificate");
    }
    String expiry = status.text("expirationTimestamp");
    try {
      return new Credential(
          status.has("token") ? "Bearer " + status.text("token").strip() : "",
          status.text(CERTIFICATE),
          status.text(KEY),
          expiry.isEmpty() ? Instant.MAX : OffsetDateTime.parse(expiry).toInstant());
    } catch (DateTimeParseException e) {
      throw status.error("expirationTimestamp", "must be an RFC 3339 time");
    }
  }
}
