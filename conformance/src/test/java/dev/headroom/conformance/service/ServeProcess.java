package dev.headroom.conformance.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A server for the cluster {@code m1} on loopback, started by the command that the image has. */
final class ServeProcess implements AutoCloseable {
  static final Duration PATIENCE = Duration.ofMinutes(2);
  static final Path DEPLOY = Path.of("..", "deploy");

  private final Process process;
  private final Path log;

  ServeProcess(Path folder, String... flags) throws IOException {
    // In the image, this one starts the packaged jar.
    Path headroom =
        Files.writeString(
            folder.resolve("headroom"),
            "#!/bin/sh\nexec \"$JAVA\" -XX:TieredStopAtLevel=1 dev.headroom.cli.Main \"$@\"\n");
    Files.setPosixFilePermissions(headroom, PosixFilePermissions.fromString("rwx------"));
    List<String> command = new ArrayList<>();
    command.add(DEPLOY.resolve("karmada-scheduler-estimator").toString());
    command.addAll(List.of("--cluster-name=m1", "--bind-address=127.0.0.1", "--server-port=0"));
    command.addAll(List.of(flags));
    log = folder.resolve("log");
    ProcessBuilder builder =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile());
    builder.environment().clear();
    builder.environment().put("PATH", folder + File.pathSeparator + System.getenv("PATH"));
    builder
        .environment()
        .put("JAVA", Path.of(System.getProperty("java.home"), "bin", "java").toString());
    builder.environment().put("CLASSPATH", System.getProperty("java.class.path"));
    process = builder.start();
  }

  String log() throws IOException {
    return Files.readString(log);
  }

  int portAfter(String words) throws IOException {
    Pattern line = Pattern.compile(words + " on port (\\d+)\\D");
    await().atMost(PATIENCE).until(() -> !process.isAlive() || line.matcher(log()).find());
    Matcher port = line.matcher(log());
    assertThat(port.find()).as(log()).isTrue();
    return Integer.parseInt(port.group(1));
  }

  static HttpResponse<String> get(int port, String path) throws Exception {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path)).build();
    return HttpClient.newHttpClient().send(request, HttpResponse.BodyHandlers.ofString());
  }

  /** Sends SIGTERM, and returns the exit status. */
  int terminate() throws InterruptedException {
    process.destroy();
    return process.waitFor();
  }

  @Override
  public void close() {
    process.destroyForcibly();
  }
}
