package dev.headroom.cli;

import static dev.headroom.cli.Samples.file;
import static dev.headroom.cli.Samples.group;
import static dev.headroom.cli.Samples.node;
import static dev.headroom.cli.Samples.pod;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OutageTest {
  private static final String CLUSTER =
      node("large", "zone: a", "cpu: 10, pods: 110")
          + node("small", "zone: b", "cpu: 4, pods: 110")
          + pod("big", "large", "cpu: 5")
          + pod("little", "large", "cpu: 1")
          + pod("other", "small", "cpu: 1");

  private static Run outage(String flags) {
    return Run.withInput(CLUSTER, "outage --cluster - " + flags);
  }

  @Test
  void losesEachValueOfALabelInTurn() {
    Run run = outage("--each zone --check -o json");
    assertThat(run.status()).isOne();
    run.assertJson(
        """
        {scenarios: [
           {name: a, lostNodes: [large], displaced: 2,
            stranded: [{pod: default/big, binding: [Insufficient cpu],
                        reasons: {Insufficient cpu: 1, node(s) had untolerated taint(s): 1}}],
            passes: false, brokenBudgets: [],
            workloads: [{name: default/r, kind: ReplicaSet,
                         replicas: 3, ready: 3, left: 1, rescheduled: 2, recovered: 2}]},
           {name: b, lostNodes: [small], displaced: 1, stranded: [],
            passes: true, brokenBudgets: [], workloads: []}],
         workloads: [{name: default/r, kind: ReplicaSet, scenario: a,
                      replicas: 3, ready: 3, left: 1, rescheduled: 2, recovered: 2}],
         warnings: []}
        """);
    assertThat(outage("--each zone").out())
        .startsWith(
            """
            Pods are stranded in 1 of 2 outages; losing a strands 1 of its 2 pods.
            Binding constraint: Insufficient cpu (1 node), for default/big.
            """);
  }

  @Test
  void anOutageThatStrandsNothingPassesTheCheck() {
    Run run = outage("--lose zone!=a --check");
    assertThat(run.status()).isZero();
    assertThat(run.out()).startsWith("Losing zone!=a strands none of its 1 pod.");
  }

  @Test
  void saysWhichNodesWouldHaveToBeAdded(@TempDir Path folder) {
    String flags = "--lose zone=a --node-groups " + file(folder, group("g", "cpu: 8, pods: 9", ""));
    JsonNode recovery = outage(flags + " -o json").json().at("/scenarios/0/recovery");
    assertThat(recovery.get("newNodes").intValue()).isOne();
    assertThat(outage(flags).out()).contains("add 1 g");
  }

  @Test
  void workloadsAreAddedFirstAndMustFit(@TempDir Path folder) {
    String flags = "--lose zone=b --check -o json -f ";
    Run crowded = outage(flags + file(folder, Samples.deployment("web", 7, "cpu: 1")));
    assertThat(crowded.json().at("/scenarios/0/stranded")).hasSize(4);

    Run tooLarge = outage(flags + file(folder, Samples.deployment("web", 1, "cpu: 99")));
    assertThat(tooLarge.status()).isOne();
    assertThat(tooLarge.json().at("/scenarios/0/stranded")).isEmpty();
    assertThat(tooLarge.json().get("warnings").toString())
        .contains("1 added pod finds no node")
        .doesNotContain("node group");
  }

  /** The cluster with a roomy node that has been starting since noon. */
  private static Run withStartingNode(String time, String flags) {
    String starting =
        """
        ---
        {apiVersion: v1, kind: Node,
         metadata: {name: starting, labels: {zone: c}, creationTimestamp: "2025-01-01T12:00:00Z"},
         spec: {taints: [{key: node.cilium.io/agent-not-ready, effect: NoSchedule}]},
         status: {allocatable: {cpu: 64, pods: 110}}}
        """;
    return Run.withInput(
        CLUSTER + starting,
        "outage --cluster - -o json --now 2025-01-01T" + time + ":00Z " + flags);
  }

  @ParameterizedTest
  @CsvSource({"12:05, 0", "13:00, 1"})
  void recoveryCountsOnANodeOnlyWhileItMayStillStart(String time, int added, @TempDir Path folder) {
    Path groups = file(folder, group("g", "cpu: 8, pods: 9", ""));
    JsonNode answer = withStartingNode(time, "--lose zone=a --node-groups " + groups).json();
    assertThat(answer.at("/scenarios/0/recovery/newNodes").intValue()).isEqualTo(added);
    assertThat(answer.get("warnings").toString().contains("has not finished starting"))
        .isEqualTo(added > 0);
  }

  @ParameterizedTest
  @CsvSource({"12:05, 0", "13:00, 1"})
  void addedPodsGoToANodeOnlyWhileItMayStillStart(String time, int status, @TempDir Path folder) {
    Path web = file(folder, Samples.deployment("web", 1, "cpu: 20"));
    assertThat(withStartingNode(time, "--lose zone=b --check -f " + web).status())
        .isEqualTo(status);
  }

  @Test
  void aNodeThatTakesAddedPodsHasStarted(@TempDir Path folder) {
    Path web = file(folder, Samples.deployment("web", 1, "cpu: 20"));
    JsonNode answer = withStartingNode("12:05", "--lose zone=a -f " + web).json();
    assertThat(answer.at("/scenarios/0/stranded")).isEmpty();
  }

  @Test
  void theTimeLimitAlsoBoundsAddingWorkloads(@TempDir Path folder) {
    Path web = file(folder, Samples.deployment("web", 1, "cpu: 1"));
    assertThat(outage("--lose zone=b --time-limit 0s -f " + web).out())
        .contains("1 added pod finds no node to begin with: the time limit");
  }

  @Test
  void aPartialAnswerFailsTheCheck() {
    Run run = outage("--lose zone=b --check --time-limit 0s");
    assertThat(run.status()).isOne();
    assertThat(run.out()).contains("partial", "time limit");
  }

  @ParameterizedTest
  @CsvSource({
    "'', either",
    "--each zone --lose zone=a, either",
    "--each zoen, zoen",
    "--lose zone=c, zone=c",
    "--lose=, empty"
  })
  void aQuestionThatProvesNothingIsRefused(String flags, String message) {
    outage(flags).assertRefused(message);
  }
}
