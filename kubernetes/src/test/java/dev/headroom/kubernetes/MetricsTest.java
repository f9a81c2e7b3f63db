package dev.headroom.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headroom.core.NodeLoad;
import dev.headroom.core.Resources;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MetricsTest {
  private static final Instant NOON = Instant.parse("2025-01-01T12:00:00Z");
  private static final String CLUSTER =
      Texts.documents(
          "{kind: Node, metadata: {name: n1}, status: {allocatable: {cpu: 8, pods: 10}}}",
          Texts.podWith("nodeName: n1"));
  private static final String KOORDINATOR =
      """
      apiVersion: slo.koordinator.sh/v1alpha1
      kind: NodeMetric
      metadata: {name: n1}
      spec: {metricCollectPolicy: {reportIntervalSeconds: 30}}
      status:
        updateTime: "2025-01-01T12:00:00Z"
        nodeMetric:
          nodeUsage: {resources: {cpu: 3}}
          systemUsage: {resources: {cpu: 400m}}
          aggregatedNodeUsages:
          - {duration: 5m0s, usage: {p95: {resources: {cpu: 4}}, p50: {resources: {}}}}
        podsMetric:
        - {namespace: default, name: p, priority: koord-batch, podUsage: {resources: {cpu: 1}}}
        - {namespace: default, name: deleted, podUsage: {resources: {cpu: 1}}}
      """;
  private static final String METRICS_SERVER =
      """
      apiVersion: metrics.k8s.io/v1beta1
      kind: NodeMetricsList
      items:
      - metadata: {name: n1}
        timestamp: "2025-01-01T12:00:00Z"
        window: 20.043s
        usage: {cpu: 1500000001n, memory: 1024Ki}
      ---
      apiVersion: metrics.k8s.io/v1beta1
      kind: PodMetrics
      metadata: {name: p, namespace: default}
      containers: [{name: a, usage: {cpu: 100m}}, {name: b, usage: {cpu: 250000u}}]
      """;

  private static List<NodeLoad> loads(String... documents) {
    return Texts.cluster(CLUSTER, Texts.documents(documents)).objects().list(NodeLoad.class);
  }

  @Test
  void readsKoordinatorsReportAndLeavesADeletedPodsUsageWithItsNode() {
    assertThat(loads(KOORDINATOR))
        .containsExactly(
            new NodeLoad(
                "n1",
                NOON,
                Duration.ofSeconds(30),
                Resources.of("cpu", "3"),
                Resources.of("cpu", "400m"),
                List.of(
                    new NodeLoad.Aggregate(
                        NodeLoad.Statistic.P95, Duration.ofMinutes(5), Resources.of("cpu", "4"))),
                List.of(new NodeLoad.PodUsage("default", "p", Resources.of("cpu", "1"), false))));
  }

  @Test
  void aNewReportHasNeitherTimeNorUsage() {
    NodeLoad load = loads("{kind: NodeMetric, metadata: {name: n1}}").get(0);
    assertThat(load.measuredAt()).isNull();
    assertThat(load.usage()).isNull();
  }

  @Test
  void joinsMetricsServersNodesAndPods() {
    NodeLoad load = loads(METRICS_SERVER).get(0);
    assertThat(load.measuredAt()).isEqualTo(NOON);
    assertThat(load.interval()).isEqualTo(Duration.ofMillis(20_043));
    assertThat(load.usage().get("cpu")).isEqualTo(1501);
    assertThat(load.pods())
        .containsExactly(new NodeLoad.PodUsage("default", "p", Resources.of("cpu", "350m"), true));
  }

  @Test
  void koordinatorsReportWinsInEitherOrder() {
    assertThat(loads(KOORDINATOR, METRICS_SERVER)).isEqualTo(loads(KOORDINATOR));
    assertThat(loads(METRICS_SERVER, KOORDINATOR)).isEqualTo(loads(KOORDINATOR));
  }

  @ParameterizedTest
  @ValueSource(strings = {KOORDINATOR, METRICS_SERVER})
  void aDumpKeepsTheLoad(String metrics) throws IOException {
    ByteArrayOutputStream dump = new ByteArrayOutputStream();
    Dump.write(Texts.input(Texts.documents(CLUSTER, metrics)), dump);
    assertThat(Texts.cluster(dump.toString(StandardCharsets.UTF_8)).objects().list(NodeLoad.class))
        .isNotEmpty()
        .isEqualTo(loads(metrics));
  }

  @ParameterizedTest
  @ValueSource(strings = {"soon", "5", "1m30", "-5s", "9999999999h"})
  void aWrongWindowNamesItsField(String window) {
    assertThatThrownBy(() -> loads(METRICS_SERVER.replace("20.043s", window)))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContainingAll("in.yaml", "n1", "window", "is not a duration");
  }
}
