package dev.headroom.service;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.core.Cluster;
import dev.headroom.core.Node;
import dev.headroom.core.Owner;
import dev.headroom.core.Pod;
import dev.headroom.estimator.capacity.CapacityReport;
import dev.headroom.estimator.capacity.CapacityReporter;
import dev.headroom.kubernetes.ClusterWatch;
import dev.headroom.predicates.PredicateChecker;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class CapacityMonitorTest {
  private static final Duration INTERVAL = Duration.ofMinutes(5);
  private static final String FREE = "headroom_free{pool=\"p\",resource=\"cpu\",zone=\"\"} ";

  private volatile Instant now = Instant.EPOCH;
  private volatile boolean current;
  private volatile Supplier<CapacityReport> survey = () -> report(4);

  @AutoClose
  private final CapacityMonitor monitor =
      CapacityMonitor.start(
          new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
          () -> survey.get(),
          () -> new ClusterWatch.Status(current, Duration.ZERO, List.of(), 0),
          INTERVAL,
          () -> now);

  CapacityMonitorTest() throws IOException {}

  private static CapacityReport report(int cpus) {
    Node node = Node.builder("n").label("pool", "p").allocatable("cpu", "" + cpus).build();
    return new CapacityReporter(PredicateChecker.standard())
        .report(Cluster.of(List.of(node), List.of()));
  }

  private HttpResponse<String> get(String path) throws Exception {
    URI address = URI.create("http://127.0.0.1:" + monitor.port() + path);
    return HttpClient.newHttpClient()
        .send(HttpRequest.newBuilder(address).build(), HttpResponse.BodyHandlers.ofString());
  }

  private void awaitLine(String line) throws Exception {
    for (int tries = 0; tries < 1200 && !get("/metrics").body().contains(line); tries++) {
      Thread.sleep(50);
    }
    assertThat(get("/metrics").body()).contains(line);
  }

  private void assertDown() throws Exception {
    assertThat(get("/metrics").body())
        .contains("headroom_report_up 0.0")
        .doesNotContain("headroom_free", "headroom_risks");
    assertThat(get("/readyz").statusCode()).isEqualTo(503);
    assertThat(get("/healthz").statusCode()).isEqualTo(200);
  }

  @Test
  void showsGaugesOnlyWhileTheClusterIsFollowed() throws Exception {
    assertDown();
    current = true;
    awaitLine(FREE + "4.0");
    assertThat(get("/readyz").statusCode()).isEqualTo(200);
    current = false;
    assertDown();
  }

  @Test
  void aFailureWithdrawsTheLastReportUntilOneSucceeds() throws Exception {
    current = true;
    awaitLine(FREE + "4.0");
    survey =
        () -> {
          throw new IllegalStateException("broken");
        };
    now = now.plus(INTERVAL.plusSeconds(1));
    awaitLine("headroom_report_failures_total 1.0");
    assertDown();
    survey = () -> report(6);
    now = now.plus(INTERVAL);
    awaitLine(FREE + "6.0");
  }

  @Test
  void aReportThatHangsLetsTheLastExpire() throws Exception {
    current = true;
    awaitLine(FREE + "4.0");
    survey =
        () -> {
          while (!Thread.currentThread().isInterrupted()) {
            LockSupport.park();
          }
          return report(6);
        };
    now = now.plus(INTERVAL.multipliedBy(2));
    assertDown();
  }

  @Test
  void theSeriesAreBoundedAndTheCountsWhole() {
    List<Node> nodes = new ArrayList<>();
    List<Pod> pods = new ArrayList<>();
    for (int i = 0; i < 250; i++) {
      nodes.add(Node.builder("n" + i).label("pool", "p" + i).allocatable("cpu", "4").build());
      pods.add(
          Pod.builder("w" + i + "-0")
              .controller(new Owner("StatefulSet", "w" + i))
              .requests("cpu", "1")
              .nodeName("n" + i)
              .build());
    }

    List<String> lines =
        CapacityMonitor.gauges(
                new CapacityReporter(PredicateChecker.standard()).report(Cluster.of(nodes, pods)),
                now)
            .lines()
            .toList();

    assertThat(lines).filteredOn(line -> line.startsWith("headroom_nodes{")).hasSize(200);
    assertThat(lines).filteredOn(line -> line.startsWith("headroom_workload_room{")).hasSize(100);
    assertThat(lines).filteredOn(line -> line.startsWith("headroom_risk_pods{")).hasSize(50);
    assertThat(lines)
        .contains(
            "headroom_risks{risk=\"host-loss\",severe=\"false\"} 250.0",
            "headroom_report_omitted{list=\"areas\"} 50.0");
  }
}
