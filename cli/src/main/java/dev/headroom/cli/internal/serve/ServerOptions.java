package dev.headroom.cli.internal.serve;

import dev.headroom.cli.internal.command.Address;
import dev.headroom.cli.internal.terminal.UsageException;
import dev.headroom.service.EstimatorServer;
import dev.headroom.service.Tls;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where a server listens, and under which certificates. The names are Karmada's. */
final class ServerOptions {
  private static final String DISABLED = "0";

  @Option(
      names = "--server-port",
      paramLabel = "N",
      order = 10,
      description = "The gRPC port; 0 for any. Default: 10352.")
  int port = EstimatorServer.DEFAULT_PORT;

  @Option(
      names = "--bind-address",
      paramLabel = "ADDRESS",
      order = 11,
      description =
          "Where to listen, also for the two below unless they name a host. Default: everywhere.")
  String host = "0.0.0.0";

  @Option(
      names = "--health-probe-bind-address",
      paramLabel = "[HOST]:PORT",
      order = 12,
      description = "For /healthz and /readyz; 0 for none. Default: :10351.")
  @Nullable String health;

  @Option(
      names = "--metrics-bind-address",
      paramLabel = "[HOST]:PORT",
      order = 13,
      description = "For /metrics; 0 for none. Default: :8080.")
  @Nullable String metrics;

  @Option(
      names = "--parallelism",
      paramLabel = "N",
      order = 14,
      description = "How many requests are worked on at once. Default: 16.")
  int parallelism;

  @Option(
      names = "--grpc-auth-cert-file",
      paramLabel = "FILE",
      order = 20,
      description = "Require TLS 1.3, with this certificate.")
  String certificate = "";

  @Option(
      names = "--grpc-auth-key-file",
      paramLabel = "FILE",
      order = 21,
      description = "That certificate's key.")
  String key = "";

  @Option(
      names = "--grpc-client-ca-file",
      paramLabel = "FILE",
      order = 22,
      description = "Require client certificates that this authority signed.")
  String authority = "";

  @Option(
      names = "--insecure-skip-grpc-client-verify",
      order = 23,
      description = "Do not require client certificates after all.")
  boolean anyClient;

  /** Karmada would fall back on plain text here, which whoever gave the flags cannot have meant. */
  void check() {
    if (certificate.isEmpty() != key.isEmpty() || (certificate.isEmpty() && !authority.isEmpty())) {
      throw new UsageException("TLS needs both --grpc-auth-cert-file and --grpc-auth-key-file");
    }
  }

  EstimatorServer start(EstimatorServer.Builder server, Consumer<String> warned)
      throws IOException {
    server.address(new Address("", port).toListenOn(host));
    if (parallelism != 0) {
      server.parallelism(parallelism);
    }
    if (!certificate.isEmpty()) {
      Tls tls = Tls.DEFAULT.withIdentity(Path.of(certificate), Path.of(key));
      server.tls(authority.isEmpty() || anyClient ? tls : tls.trusting(Path.of(authority)));
    }
    try {
      return withPages(server, ":10351", ":8080").start();
    } catch (IOException taken) {
      // Ports that nobody asked for must not keep a second server off a host.
      EstimatorServer started = withPages(server, DISABLED, DISABLED).start();
      warned.accept(taken.getMessage() + "; going on without the default HTTP ports");
      return started;
    }
  }

  private EstimatorServer.Builder withPages(
      EstimatorServer.Builder server, String defaultHealth, String defaultMetrics) {
    return server
        .healthAddress(
            address(
                "--health-probe-bind-address", Objects.requireNonNullElse(health, defaultHealth)))
        .metricsAddress(
            address("--metrics-bind-address", Objects.requireNonNullElse(metrics, defaultMetrics)));
  }

  private @Nullable InetSocketAddress address(String flag, String text) {
    return text.equals(DISABLED) ? null : Address.parse(flag, text).toListenOn(host);
  }
}
