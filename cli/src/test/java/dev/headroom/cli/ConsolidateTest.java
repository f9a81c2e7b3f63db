package dev.headroom.cli;

import static dev.headroom.cli.Samples.node;
import static dev.headroom.cli.Samples.pod;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConsolidateTest {
  private static final String POOL =
      """
      apiVersion: karpenter.sh/v1
      kind: NodePool
      metadata: {name: default}
      spec:
        template: {spec: {requirements: []}}
      """;
  private static final String TYPES =
      """
      name,pricePerHour,cpu,memory,pods
      large,4,16,64Gi,110
      small,1,4,16Gi,110
      """;
  private static final String CLUSTER =
      node(
              "old",
              "karpenter.sh/nodepool: default, karpenter.sh/capacity-type: on-demand,"
                  + " node.kubernetes.io/instance-type: large, topology.kubernetes.io/zone: a",
              "cpu: 16, memory: 64Gi, pods: 110")
          + pod("web", "old", "cpu: 4");

  @TempDir Path folder;

  private Run consolidate(String cluster, String pool, String flags) throws IOException {
    return Run.withInput(
        cluster,
        "consolidate --cluster - --node-groups %s --instance-types %s %s"
            .formatted(
                Files.writeString(folder.resolve("pool.yaml"), pool),
                Files.writeString(folder.resolve("types.csv"), TYPES),
                flags));
  }

  @Test
  void aStepHasItsNewNodesMovesAndRemovals() throws IOException {
    Run run = consolidate(CLUSTER, POOL, "-o json --check");
    JsonNode plan = run.json();

    assertThat(run.status()).isZero();
    assertThat(plan.get("costPerHourBefore").doubleValue()).isEqualTo(4);
    assertThat(plan.get("costPerHour").doubleValue()).isEqualTo(1);
    assertThat(plan.get("costLowerBound").doubleValue()).isEqualTo(1);
    assertThat(plan.get("steps")).hasSize(1);
    JsonNode added = plan.at("/steps/0/add/0");
    assertThat(added.get("group").textValue()).isEqualTo("default");
    assertThat(added.get("instanceType").textValue()).isEqualTo("small");
    assertThat(plan.at("/steps/0/moves"))
        .hasToString("[{\"pod\":\"default/web\",\"to\":" + added.get("name") + "}]");
    assertThat(plan.at("/steps/0/remove")).hasToString("[\"old\"]");
  }

  @ParameterizedTest
  @CsvSource({
    "text, replace old by 1 small",
    "html, 'from 2,920 to 730 a month'",
    "yaml, 'costPerHourBefore: 4'"
  })
  void everyFormatShowsThePlan(String format, String text) throws IOException {
    assertThat(consolidate(CLUSTER, POOL, "-o " + format).out()).contains(text);
  }

  @ParameterizedTest
  @CsvSource({
    "--max-moves 1, receives-pods, 0",
    "--max-moves 0, move-limit, 0",
    "--max-nodes-total 1, growth-limit, 0",
    "--utilization-threshold 0.1, not-a-candidate, 0",
    "--time-limit 0s, not-examined, 1"
  })
  void flagsLimitThePlanAndSaySo(String flags, String cause, int status) throws IOException {
    Run run = consolidate(CLUSTER, POOL, "-o json --check " + flags);

    assertThat(run.json().at("/holdbacks/0/cause").textValue()).isEqualTo(cause);
    assertThat(run.status()).isEqualTo(status);
  }

  @Test
  void saysWhatKeepsTheMoney() throws IOException {
    assertThat(consolidate(CLUSTER, POOL + "  disruption: {budgets: [{nodes: '0'}]}\n", "").out())
        .startsWith("No step lowers the cost of 4.00 an hour.")
        .contains(
            "Up to 3.00 an hour stays with old: NodePool default has a disruption budget of 0");
  }

  @Test
  void aNodeWithNoPriceFailsTheCheck() throws IOException {
    Run run = consolidate(CLUSTER + node("other", "pool: x", "cpu: 1, pods: 9"), POOL, "--check");

    assertThat(run.out()).contains("from 4.00 to 1.00 an hour (1 node has no price)");
    assertThat(run.status()).isEqualTo(1);
  }

  @Test
  void withoutPricesItAsksForThem() {
    Run run = Run.of("consolidate --cluster examples/cluster.yaml --check");

    assertThat(run.out()).startsWith("No node has a price").contains("--instance-types");
    assertThat(run.status()).isEqualTo(1);
  }

  @ParameterizedTest
  @CsvSource({"--max-moves -1, --max-moves must be 0 or more", "-l pool=none, no node matches"})
  void badFlagsAreRefused(String flags, String error) throws IOException {
    Run run = consolidate(CLUSTER, POOL, flags);

    assertThat(run.err()).contains(error);
    assertThat(run.status()).isEqualTo(2);
  }
}
