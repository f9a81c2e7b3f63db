package dev.headroom.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import org.assertj.core.data.Offset;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReportTest {
  private static final String EXAMPLE = "report --cluster examples/cluster.yaml ";
  private static final String SIZE = "cpu: 4, memory: 8Gi, pods: 110";

  /** Half of its CPU is free, and either node takes the other's pod. */
  private static final String CALM =
      Samples.node("a", "pool: p, topology.kubernetes.io/zone: x", SIZE)
          + Samples.node("b", "pool: p, topology.kubernetes.io/zone: w", SIZE)
          + Samples.pod("r-1", "a", "cpu: 2")
          + Samples.pod("r-2", "b", "cpu: 2");

  @TempDir Path folder;

  @Test
  void theFieldsHaveEverySection() {
    JsonNode report = Run.of(EXAMPLE + "--node-groups examples/node-groups.yaml -o json").json();
    JsonNode plan =
        Run.of(
                "consolidate --cluster examples/cluster.yaml --node-groups examples/node-groups.yaml -o json")
            .json();

    assertThat(report.at("/total/nodes").asInt()).isEqualTo(9);
    assertThat(report.get("zones").findValuesAsText("zone"))
        .containsExactly("zone-a", "zone-b", "zone-c");
    assertThat(report.get("risks").findValuesAsText("risk"))
        .contains("pending", "blocked-drain", "zone-loss", "host-loss");
    assertThat(
            report.at("/savings/costPerHour").asDouble()
                - report.at("/savings/savingsPerHour").asDouble())
        .isCloseTo(plan.get("costPerHour").asDouble(), Offset.offset(1e-9));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      --all                        | 0 | no risk
      --min-free 50%               | 0 | Every threshold is kept
      --min-free 50.1%             | 1 | pool p has 50.0% of its cpu free, but the least is 50.1%
      --min-free cpu=10%,90%       | 0 | Every threshold is kept
      --min-free gpu=1%            | 1 | no pool has any gpu
      --max-stranded 0%            | 0 | Every threshold is kept
      --min-room 100%              | 0 | Every threshold is kept
      --replicas default/r=3 --min-room 34% | 1 | default/r has room for 1 more than its 3
      --replicas default/r=3 --min-room 34% --exempt default/* | 0 | Every threshold is kept
      --scale 2                    | 0 | 0% of the cpu
      --scale 2 --max-stranded 10% | 1 | of its memory stranded
      --scale 3                    | 1 | 2 pods fit on no node
      --scale 3 --min-free 0%      | 1 | 1 pending risk, but the most is 0
      --scale 3 --max-risks pending=1 | 0 | Every threshold is kept
      --scale 0.5 --max-risks host-loss=0 | 1 | 1 host-loss risk
      --hpa max                    | 1 | has no HorizontalPodAutoscaler
      """)
  void checkFailsPastAThreshold(String flags, int status, String words) {
    Run run = Run.withInput(CALM, "report --cluster - --check " + flags);

    assertThat(run.out()).contains(words);
    assertThat(run.status()).as(run.out()).isEqualTo(status);
  }

  @Test
  void whatCannotBeToldDoesNotPass() {
    String node = Samples.node("a", "", SIZE);
    Run zoneless = Run.withInput(node, "report --cluster - --check --max-risks zone-loss=0");
    String foreign = CALM.replace("spec: {nodeName", "spec: {schedulerName: other, nodeName");

    assertThat(zoneless.status()).isOne();
    assertThat(Run.withInput(CALM, "report --cluster - --check --max-risks hpa-max=0").status())
        .isOne();
    assertThat(zoneless.out()).contains("cannot be told");
    assertThat(Run.withInput(foreign, "report --cluster - --check").status()).isOne();
    assertThat(Run.withInput(foreign, "report --cluster - --check --allow-unsimulated").status())
        .isZero();
    assertThat(Run.withInput(foreign, "report --cluster - -o prometheus").out())
        .contains("headroom_report_unsimulated 2.0");
  }

  @Test
  void sinceShowsWhatChanged() {
    Path earlier = Samples.file(folder, CALM, Samples.node("gone", "pool: old", SIZE));
    String later = CALM + Samples.pod("r-3", "", "cpu: 3");
    String line = "report --cluster - --since " + earlier;

    JsonNode since = Run.withInput(later, line + " -o json").json().get("since");

    assertThat(since.at("/total/nodes").asInt()).isEqualTo(3);
    assertThat(since.get("newRisks").findValuesAsText("risk")).containsExactly("pending");
    assertThat(Run.withInput(later, line).out())
        .contains("-1 nodes", "pending (new)", "0 (-1)", "3 (was 2)");
    assertThat(Run.withInput(later, line + " --check --max-risks pending=1,new=0").status())
        .isOne();
    assertThat(Run.withInput(CALM, line + " --check --max-risks new=0").status()).isZero();
  }

  @Test
  void gaugesAreInBaseUnitsAndKeepNamesAsText() {
    String cluster =
        Samples.node("a", "pool: \"" + Samples.HOSTILE + "\"", SIZE)
            + Samples.pod("r-1", "a", "cpu: 500m");

    String gauges =
        Run.withInput(cluster, "report --cluster - -o prometheus --now 1970-01-01T00:01:00Z").out();

    assertThat(gauges)
        .contains(
            "headroom_report_timestamp_seconds 60.0",
            "resource=\"cpu\",zone=\"\"} 3.5",
            "</td>\\\"'")
        .doesNotContain("\033", "\u202e");
    assertThat(gauges.lines())
        .allMatch(line -> line.startsWith("# ") || line.startsWith("headroom_"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      --min-free 0.2          | such as 15%
      --max-stranded cpu=101% | up to 100
      --max-risks zone=1      | not one of pending, blocked-drain
      --max-risks pending=-1  | 0 or more
      --max-risks new=0       | needs --since
      --pool-label absent     | no node has the label absent
      --since absent.json     | absent.json
      --exempt web            | NAMESPACE/NAME
      """)
  void badFlagsAreRefused(String flags, String message) {
    Run.of(EXAMPLE + flags).assertRefused(message);
  }

  @Test
  void helpGroupsTheCommandsByJob() {
    assertThat(Run.of("--help").out())
        .containsSubsequence(
            "Find out what fits:", "fit", "See where the cluster stands:", "report");
  }
}
