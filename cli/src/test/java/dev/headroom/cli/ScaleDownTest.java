package dev.headroom.cli;

import static dev.headroom.cli.Samples.node;
import static dev.headroom.cli.Samples.pod;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScaleDownTest {
  private static final String NODES =
      node("full", "pool: a", "cpu: 10, pods: 110")
          + node("light", "pool: b", "cpu: 2, pods: 110")
          + pod("big", "full", "cpu: 8");
  private static final String SMALL = pod("small", "light", "cpu: 1");

  private static Run scaleDown(String pod, String flags) {
    return Run.withInput(NODES + pod, "scale-down --cluster - " + flags);
  }

  @Test
  void listsTheMovesAndWhyTheRestStay() {
    JsonNode plan = scaleDown(SMALL, "-o json").json();
    assertThat(plan.get("removable"))
        .hasToString(
            "[{\"node\":\"light\",\"moves\":[{\"pod\":\"default/small\",\"to\":\"full\"}]}]");
    assertThat(plan.at("/blocked/0/node").textValue()).isEqualTo("full");
    assertThat(plan.at("/blocked/0/reason").textValue()).contains("default/");
    assertThat(scaleDown(SMALL, "").out())
        .startsWith("1 of 2 nodes can go; 1 pod moves.")
        .contains("80→90%");
  }

  @ParameterizedTest
  @CsvSource({
    "'', 1, 0",
    "-l pool=b, 1, 0",
    "-l pool=a, 0, 1",
    "--utilization-threshold 0.4, 0, 0",
    "--utilization-threshold 0.6, 1, 0",
    "-l pool=b --utilization-threshold 0.4, 0, 1",
    "--time-limit 0s, 0, 1"
  })
  void flagsNarrowTheCandidatesAndSayWhatIsChecked(String flags, int removable, int status) {
    Run run = scaleDown(SMALL, "-o json --check " + flags);
    assertThat(run.json().get("removable")).hasSize(removable);
    assertThat(run.status()).isEqualTo(status);
    assertThat(run.json().has("stoppedBy")).isEqualTo(flags.contains("time"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          system-pods            | true  | metadata: {     | metadata: {namespace: kube-system,
          local-storage          | true  | spec: {         | spec: {volumes: [{name: v, emptyDir: {}}],
          custom-controller-pods | false | kind: ReplicaSet | kind: Rollout
          """)
  void eachDrainRuleHasAFlag(String rule, boolean byDefault, String from, String to) {
    String pod = SMALL.replace(from, to + " ");
    String flag = "--skip-nodes-with-" + rule;
    assertThat(scaleDown(pod, flag).out()).startsWith("None");
    assertThat(scaleDown(pod, flag + "=true").out()).startsWith("None");
    assertThat(scaleDown(pod, flag + "=false").out()).startsWith("1 of 2");
    assertThat(scaleDown(pod, "").out()).startsWith(byDefault ? "None" : "1 of 2");
  }

  @Test
  void addedWorkloadsKeepTheirRoom(@TempDir Path folder) {
    Path web = Samples.file(folder, Samples.deployment("web", 2, "cpu: 1"));
    assertThat(scaleDown(SMALL, "-f " + web).out()).startsWith("None of 2 nodes can go.");
  }

  private static String budget(String name, String selector, String rule) {
    return """
        ---
        {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: %s},
         spec: {selector: %s, %s}}
        """
        .formatted(name, selector, rule);
  }

  @ParameterizedTest
  @CsvSource({
    "maxUnavailable: 1, 1",
    "maxUnavailable: 0, 0",
    "minAvailable: 1, 1",
    "minAvailable: 2, 0"
  })
  void aBudgetAmongTheWorkloadsCountsTheirReplicas(
      String rule, int removable, @TempDir Path folder) {
    String nodes = node("a", "", "cpu: 4, pods: 9") + node("b", "", "cpu: 4, pods: 9");
    Path web =
        Samples.file(
            folder,
            Samples.deployment("web", 2, "cpu: 1"),
            budget("web", "{matchLabels: {app: new}}", rule));
    JsonNode plan = Run.withInput(nodes, "scale-down --cluster - -o json -f " + web).json();
    assertThat(plan.get("removable")).hasSize(removable);
  }

  @Test
  void aPodUnderTwoBudgetsCannotBeEvicted() {
    String one = budget("one", "{}", "minAvailable: 0");
    assertThat(scaleDown(SMALL + one, "").out()).startsWith("1 of 2");
    JsonNode plan =
        scaleDown(SMALL + one + budget("two", "{}", "minAvailable: 0"), "-o json").json();
    assertThat(plan.get("removable")).isEmpty();
    assertThat(plan.at("/blocked/1/cause").textValue()).isEqualTo("disruption-budget");
    assertThat(plan.at("/blocked/1/reason").textValue()).contains("default/small", "one, two");
  }

  @Test
  void aSelectorOrThresholdThatMakesNoSenseIsRefused() {
    scaleDown(SMALL, "-l pool=c").assertRefused("no node matches pool=c");
    scaleDown(SMALL, "-l pool=(").assertRefused("--selector");
    scaleDown(SMALL, "--utilization-threshold 50").assertRefused("50");
  }
}
