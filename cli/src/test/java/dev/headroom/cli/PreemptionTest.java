package dev.headroom.cli;

import static dev.headroom.cli.Samples.file;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PreemptionTest {
  @TempDir private Path folder;

  private static String node(String name) {
    return """
        ---
        {apiVersion: v1, kind: Node, metadata: {name: %1$s, labels: {kubernetes.io/hostname: %1$s}},
         status: {allocatable: {cpu: 4, pods: 9}}}
        """
        .formatted(name);
  }

  private static String pod(String name, int cpu, int priority, String more) {
    return """
        ---
        {apiVersion: v1, kind: Pod, metadata: {name: %1$s, labels: {app: %1$s},
           ownerReferences: [{kind: ReplicaSet, name: %1$s, controller: true}]},
         spec: {containers: [{name: c, resources: {requests: {cpu: %2$d}}}], priority: %3$d, %4$s}}
        """
        .formatted(name, cpu, priority, more);
  }

  private static final String FULL =
      node("a") + node("b") + pod("low", 3, 1, "nodeName: a") + pod("mid", 3, 5, "nodeName: b");

  private Run run(String cluster, String command) {
    return Run.of(command + " --cluster " + file(folder, cluster));
  }

  private String urgent(String more) {
    return " -f " + file(folder, pod("urgent", 2, 9, more));
  }

  @Test
  void explainNamesTheNodeAndTheVictims() {
    JsonNode preemption = run(FULL, "explain -o json" + urgent("")).json().at("/pods/0/preemption");
    assertThat(preemption)
        .hasToString("{\"node\":\"a\",\"victims\":[\"default/low\"],\"budgetViolations\":0}");
    assertThat(run(FULL, "explain" + urgent("")).out())
        .startsWith(
            "default/urgent fits on none of 2 nodes as they are, but runs on a by preempting 1 pod.");
  }

  @Test
  void aPodThatNeverPreemptsAndASchedulerWithoutThePluginEvictNobody() {
    assertThat(run(FULL, "explain" + urgent("preemptionPolicy: Never")).out())
        .startsWith("default/urgent fits on none of 2 nodes.")
        .contains("preemptionPolicy=Never");
    String without =
        "{apiVersion: kubescheduler.config.k8s.io/v1, kind: KubeSchedulerConfiguration,"
            + " profiles: [{plugins: {postFilter: {disabled: [{name: '*'}]}}}]}";
    assertThat(
            run(
                    FULL,
                    "fit --preempt --check --scheduler-config "
                        + file(folder, without)
                        + urgent(""))
                .status())
        .isOne();
  }

  @Test
  void fitCountsPreemptibleRoomOnlyWhenAsked() {
    Run plain = run(FULL, "fit --check" + urgent(""));
    assertThat(plain.status()).isOne();
    assertThat(plain.out()).contains("--preempt counts them");
    assertThat(run(FULL, "fit" + urgent("preemptionPolicy: Never")).out())
        .doesNotContain("--preempt");

    JsonNode fit = run(FULL, "fit --preempt -o json" + urgent("")).json().at("/workloads/0");
    assertThat(fit.get("replicas").asInt()).isEqualTo(4);
    assertThat(fit.get("withoutPreemption").asInt()).isZero();
    assertThat(fit.get("preemptions").findValuesAsText("replica")).containsExactly("1", "3");
    assertThat(run(FULL, "fit --preempt" + urgent("")).out())
        .contains("reaching 4 preempts 2 pods. What it asks for preempts 1 pod.");
  }

  @Test
  void onlyWholeSetsCostVictims() {
    String set =
        " -f " + file(folder, pod("one", 3, 9, ""), pod("two", 1, 9, ""), pod("three", 1, 9, ""));
    JsonNode answer = run(FULL, "fit --together --preempt -o json" + set).json();
    assertThat(answer.get("sets").asInt()).isOne();
    assertThat(answer.get("preemptions").findValues("victims")).hasToString("[[\"default/low\"]]");
  }

  @Test
  void aVictimPreemptsInItsTurnAndTheLastIsStranded() {
    String cluster =
        FULL
            + node("c")
            + pod("top", 3, 9, "nodeName: c, nodeSelector: {kubernetes.io/hostname: b}");
    Run run = run(cluster, "outage --lose kubernetes.io/hostname=c --preempt --check -o json");
    JsonNode scenario = run.json().at("/scenarios/0");
    assertThat(scenario.get("preemptions").findValuesAsText("pod"))
        .containsExactly("default/top", "default/mid");
    assertThat(scenario.get("stranded").findValuesAsText("pod")).containsExactly("default/low");
    assertThat(run.status()).isOne();
  }

  @Test
  void aVictimTakesFreeRoomBeforeADisplacedPodBelowIt() {
    String cluster =
        node("a")
            + node("b")
            + node("c")
            + pod("mid", 3, 5, "nodeName: b")
            + pod("top", 2, 9, "nodeName: c, nodeSelector: {kubernetes.io/hostname: b}")
            + pod("low", 2, 1, "nodeName: c, nodeSelector: {kubernetes.io/hostname: a}");
    JsonNode scenario =
        run(cluster, "outage --lose kubernetes.io/hostname=c --preempt -o json")
            .json()
            .at("/scenarios/0");
    assertThat(scenario.get("stranded").findValuesAsText("pod")).containsExactly("default/low");
  }

  @Test
  void aPlaceholderGivesWayWithoutFailingTheCheck() {
    String cluster =
        node("a")
            + node("b")
            + pod("web", 3, 0, "nodeName: a")
            + pod("balloon", 3, -1, "nodeName: b");
    String outage = "outage --lose kubernetes.io/hostname=a --check -o json";
    assertThat(run(cluster, outage).status()).isOne();
    Run run = run(cluster, outage + " --preempt");
    assertThat(run.status()).isZero();
    assertThat(run.json().at("/scenarios/0/yielded/0").asText()).isEqualTo("default/balloon");
  }

  @ParameterizedTest
  @CsvSource({"-11, '', 0", "-10, '', 1", "-11, 'preemptionPolicy: Never', 1"})
  void scaleUpBuysNoNodeForRoomThatExpendablePodsHold(int priority, String policy, int nodes) {
    String cluster =
        node("a") + pod("batch", 3, priority, "nodeName: a") + pod("web", 3, 0, policy);
    JsonNode plan =
        run(cluster, "scale-up -o json --node-groups " + file(folder, node("new"))).json();
    assertThat(plan.get("nodes")).hasSize(nodes);
    assertThat(plan.get("unschedulable")).isEmpty();
    assertThat(plan.get("warnings").toString().contains("priority cutoff"))
        .isEqualTo(priority < -10);
  }
}
