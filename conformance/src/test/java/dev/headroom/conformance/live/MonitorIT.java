package dev.headroom.conformance.live;

import static dev.headroom.conformance.plane.Manifests.yaml;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.headroom.conformance.plane.ApiServer;
import dev.headroom.conformance.plane.ControlPlane;
import java.io.InputStream;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The {@code monitor} process against a real API server, with the rights of its manifest. */
class MonitorIT {
  private static final Path DEPLOY = Path.of("../deploy");
  private static final Duration PATIENCE = Duration.ofMinutes(2);
  private static final String OWN =
      "(# \\w+ )?(jvm|process|headroom_(cluster|report_(up|fail|dur|time))).*";

  @AutoClose private final ControlPlane plane = ControlPlane.start();
  private final ApiServer api = plane.api();
  @TempDir private Path folder;

  private Process monitor;

  @AfterEach
  void stop() {
    if (monitor != null) {
      monitor.destroyForcibly();
    }
  }

  @Test
  void servesTheGaugesOfReportForAsLongAsItFollowsTheCluster() throws Exception {
    api.create(Files.readString(DEPLOY.resolve("monitor.yaml")));
    api.create(node("a"));
    ObjectNode second = api.create(node("b"));
    api.create(
        """
        apiVersion: v1
        kind: Pod
        metadata: {name: web, namespace: default, labels: {app: web}}
        spec: {nodeName: a, containers: [{name: main, image: web, resources: {requests: {cpu: 3}}}]}
        status: {phase: Running, conditions: [{type: Ready, status: 'True'}]}
        ---
        apiVersion: v1
        kind: Pod
        metadata: {name: huge, namespace: default}
        spec: {containers: [{name: main, image: huge, resources: {requests: {cpu: 9}}}]}
        ---
        apiVersion: policy/v1
        kind: PodDisruptionBudget
        metadata: {name: web, namespace: default}
        spec: {maxUnavailable: 0, selector: {matchLabels: {app: web}}}
        """);
    Path kubeconfig = plane.kubeconfig(api.tokenOf("headroom", "headroom-monitor"));
    Path log = folder.resolve("log");
    monitor =
        new ProcessBuilder(
                Command.headroom(
                    folder,
                    "monitor --listen 127.0.0.1:0 --interval 200ms --kubeconfig " + kubeconfig))
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    String port =
        await()
            .atMost(PATIENCE)
            .until(
                () -> find("(?<=Gauges on port )\\d+(?=\\n)", Files.readString(log)),
                found -> !found.isEmpty())
            .get(0);

    awaitGauge(port, "headroom_report_up 1.0");
    String served = scrape(port);
    String printed = Command.run(folder, plane.kubeconfig(), "report -o prometheus").answer();
    assertThat(served)
        .contains(
            "headroom_report_unsimulated 0.0",
            "risk=\"pending\",severe=\"true\"} 1.0",
            "risk=\"blocked-drain\",severe=\"true\"} 1.0");
    assertThat(ofTheReport(served)).isEqualTo(ofTheReport(printed));
    assertThat(Files.readString(log)).doesNotContain("forbidden");
    promtool(served, "check", "metrics");
    promtool(printed, "check", "metrics");
    String alerts = Files.readString(DEPLOY.resolve("alerts.yaml"));
    promtool("", "check", "rules", DEPLOY.resolve("alerts.yaml").toString());
    assertThat(find("(?m)^headroom_\\w+", served)).containsAll(find("headroom_\\w+", alerts));

    api.patch(second, yaml("{spec: {unschedulable: true}}"));
    awaitGauge(port, "headroom_closed_nodes{pool=\"general\",zone=\"b\"} 1.0");
    plane.stopApiServer();
    awaitGauge(port, "headroom_report_up 0.0");
    assertThat(scrape(port)).doesNotContain("headroom_free");
    monitor.destroy();
    assertThat(monitor.waitFor()).isZero();
  }

  private static ObjectNode node(String name) {
    return yaml(
        """
        apiVersion: v1
        kind: Node
        metadata: {name: %1$s, labels: {pool: general, topology.kubernetes.io/zone: %1$s}}
        status: {allocatable: {cpu: 8, memory: 32Gi, pods: 110}, conditions: [{type: Ready, status: 'True'}]}
        """,
        name);
  }

  private static List<String> find(String regex, String text) {
    return Pattern.compile(regex).matcher(text).results().map(MatchResult::group).toList();
  }

  private static List<String> ofTheReport(String gauges) {
    return gauges
        .lines()
        .filter(line -> !line.matches(OWN) && !line.startsWith("# Warning"))
        .toList();
  }

  private static void awaitGauge(String port, String line) {
    await().atMost(PATIENCE).untilAsserted(() -> assertThat(scrape(port)).contains(line));
  }

  private static String scrape(String port) throws Exception {
    try (InputStream page =
        URI.create("http://127.0.0.1:" + port + "/metrics").toURL().openStream()) {
      return new String(page.readAllBytes(), StandardCharsets.UTF_8);
    }
  }

  private void promtool(String input, String... arguments) throws Exception {
    ProcessBuilder builder = new ProcessBuilder("promtool").redirectErrorStream(true);
    builder.command().addAll(List.of(arguments));
    Process tool =
        builder.redirectInput(Files.writeString(folder.resolve("input"), input).toFile()).start();
    String said = new String(tool.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    assertThat(tool.waitFor()).as(said).isZero();
  }
}
