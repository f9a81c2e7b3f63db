package dev.headroom.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Small clusters on which the filters alone give a false answer. */
class RealClusterCasesTest {
  private static final Path CASES = Path.of("cli/src/test/resources/dev/headroom/cli/cases");
  private static final String LOSE_A = "outage --lose topology.kubernetes.io/zone=a";

  private static Run run(String folder, String command) {
    StringBuilder line = new StringBuilder(command);
    Map.of("--cluster", "cluster.yaml", "-f", "workload.yaml", "--node-groups", "groups.yaml")
        .forEach(
            (flag, name) -> {
              Path file = CASES.resolve(folder).resolve(name);
              line.append(Files.exists(file) ? " " + flag + " " + file : "");
            });
    return Run.of(line.toString());
  }

  @ParameterizedTest
  @CsvSource({
    "per-node-label-in-template, '', 1, No node is added; 1 pod has no place.",
    "template-special-label, '', 1, No node is added; 1 pod has no place.",
    "pools-merged, '', 0, Add 2 nodes to place 2 pods.",
    "ebs-zone-label-from-zero, '', 0, Add 1 node to place 1 pod.",
    "csi-capacity-new-node, '', 0, Add 2 nodes to place 2 pods.",
    "draining-node-up, '', 0, Add 1 node to place 1 pod.",
    "virtual-node-limit, --max-total cpu=100, 0, Add 1 node to place 1 pod.",
    "gated-pending, '', 0, No node is needed",
    "affinity-self-group, '', 0, Add 1 node to place 3 pods."
  })
  void scaleUpAddsWhatWouldHelp(String folder, String flags, int status, String answer) {
    Run run = run(folder, "scale-up --check " + flags);

    assertThat(run.out()).startsWith(answer);
    assertThat(run.status()).isEqualTo(status);
  }

  @ParameterizedTest
  @CsvSource({
    "control-plane-removed, '', ''",
    "draining-node-down, -l kubernetes.io/hostname=n3, ''",
    "custom-daemon, '', n2",
    "pending-daemon-pod-keeps-node, '', n2",
    "ephemeral-volume-move, -l kubernetes.io/hostname=n1, n1",
    "pdb-unready-always-allow, '', n1",
    "budget-refills, '', n2",
    "budget-refills, --strict-budgets, ''",
    "affinity-drain, -l kubernetes.io/hostname=n1, n1"
  })
  void scaleDownRemovesWhatCouldGo(String folder, String flags, String gone) {
    JsonNode plan = run(folder, "scale-down -o json " + flags).json();

    assertThat(String.join(" ", plan.get("removable").findValuesAsText("node"))).isEqualTo(gone);
  }

  @Test
  void waitingForABudgetIsToldFromBeingBlockedForGood() {
    assertThat(
            run("budget-refills", "scale-down -o json")
                .json()
                .at("/removable/0/waitsFor/0")
                .asText())
        .isEqualTo("default/web");
    assertThat(
            run("budget-refills", "scale-down --strict-budgets -o json")
                .json()
                .findValuesAsText("waits"))
        .containsExactly("true", "true");
    assertThat(run("pdb-unready-always-allow", "scale-down -o json").json().findValues("waits"))
        .isEmpty();
  }

  @Test
  void theBindingConstraintIsOneWhoseRemovalHelpsAndEachWorkloadHasARow() {
    assertThat(run("outage-spread", LOSE_A).out())
        .contains("Binding constraint: node(s) didn't match pod topology spread constraints")
        .contains(List.of("1  default/web-1", "1  default/pay-1"));
  }

  @Test
  void aGroupIsNotCountedAsANode() {
    assertThat(run("per-node-label-in-template", "scale-up").out())
        .contains(
            "2 Insufficient cpu, node(s) didn't match PersistentVolume's node affinity in 1 node group");
  }

  @Test
  void whatARecoveryLeavesOutIsListed() {
    assertThat(run("outage-expendable", LOSE_A).out()).containsPattern("default/etl-1 +expendable");
  }

  @Test
  void aDaemonSetIsNotBlamedForAntiAffinity() {
    assertThat(run("daemonset-reason", "fit").out())
        .contains("it runs one pod a node")
        .doesNotContain("anti-affinity");
  }

  @Test
  void savingsSayWhatTheyLeaveOut() {
    assertThat(run("savings-partial", "scale-down").out())
        .startsWith("2 of 3 nodes can go, saving 1.00 an hour (1 node has no price)");
  }
}
