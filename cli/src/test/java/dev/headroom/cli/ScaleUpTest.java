package dev.headroom.cli;

import static dev.headroom.cli.Samples.deployment;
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

class ScaleUpTest {
  private static final String CLUSTER =
      node("old", "node.kubernetes.io/instance-type: tiny", "cpu: 2, pods: 110")
          + pod("running", "old", "cpu: 1");
  private static final String TEN = group("ten", "cpu: 10, pods: 110", "pricePerHour: 0.1");

  @TempDir Path folder;

  private Run ask(String command, String groups, String workloads, String flags) {
    return Run.withInput(
        CLUSTER,
        "%s --cluster - --node-groups %s -f %s %s"
            .formatted(command, file(folder, groups), file(folder, workloads), flags));
  }

  private JsonNode plan(String groups, String workloads, String flags) {
    return ask("scale-up -o json", groups, workloads, flags).json();
  }

  @Test
  void placesPendingPodsAndWorkloadsAndNamesTheGroupOfNewNodesOnly() {
    String pending = "--cluster " + file(folder, pod("waiting", "", "cpu: 500m"));
    JsonNode plan =
        plan(TEN, deployment("web", 3, "cpu: 6") + deployment("big", 1, "cpu: 11"), pending);
    assertThat(plan.get("newNodes").intValue()).isEqualTo(3);
    assertThat(plan.get("lowerBound").intValue()).isEqualTo(3);
    assertThat(plan.get("costPerHour").asText()).isEqualTo("0.3");
    assertThat(plan.has("stoppedBy")).isFalse();
    assertThat(plan.at("/groups/0/name").textValue()).isEqualTo("ten");
    assertThat(plan.at("/groups/0/newNodes").intValue()).isEqualTo(3);
    assertThat(plan.at("/nodes/0/utilization/cpu").doubleValue()).isEqualTo(0.6);
    assertThat(plan.get("placements"))
        .map(each -> each.get("pod").textValue() + " " + each.path("group").asText("present"))
        .containsExactlyInAnyOrder(
            "default/waiting present",
            "default/web-0 ten",
            "default/web-1 ten",
            "default/web-2 ten");
    assertThat(plan.at("/unschedulable/0/pod").textValue()).isEqualTo("default/big-0");
    assertThat(plan.at("/unschedulable/0/reasons").has("Insufficient cpu")).isTrue();
  }

  @Test
  void groupsAreInferredWithoutAFile() {
    Path web = file(folder, deployment("web", 3, "cpu: 2"));
    assertThat(Run.withInput(CLUSTER, "scale-up --cluster - --check -f " + web).out())
        .startsWith("Add 3 nodes to place 3 pods.")
        .containsPattern("tiny +3 +1");
  }

  @Test
  void tightNeedsFewerNodesThanFirstFit() {
    String pods = deployment("four", 4, "cpu: 4") + deployment("three", 8, "cpu: 3");
    assertThat(plan(TEN, pods, "--packing first-fit").get("newNodes").intValue()).isEqualTo(5);
    assertThat(plan(TEN, pods, "--expander least-waste").get("newNodes").intValue()).isEqualTo(5);
    assertThat(plan(TEN, pods, "").get("newNodes").intValue()).isEqualTo(4);
    assertThat(ask("scale-up", TEN, pods, "--packing tight").out())
        .startsWith("Add 4 nodes")
        .contains("No plan can cost less.", "only if the pods are placed as planned");
  }

  @Test
  void theSchedulerSpreadsSmallPodsAndSoNeedsMoreNodes() {
    String pods = deployment("small", 2, "cpu: 5") + deployment("whole", 1, "cpu: 10");
    assertThat(plan(TEN, pods, "").get("newNodes").intValue()).isEqualTo(2);
    assertThat(plan(TEN, pods, "--packing scheduler").get("newNodes").intValue()).isEqualTo(3);
  }

  @ParameterizedTest
  @CsvSource({"--max-nodes-total 3, 2, nodes", "--max-total cpu=12, 1, cpu"})
  void aClusterLimitStopsThePlanAndIsNamed(String flag, int nodes, String named) {
    Run run = ask("scale-up -o json --check", TEN, deployment("web", 5, "cpu: 6"), flag);
    assertThat(run.status()).isOne();
    assertThat(run.json().get("newNodes").intValue()).isEqualTo(nodes);
    assertThat(run.json().get("stoppedBy").textValue()).contains(named);
  }

  @ParameterizedTest
  @CsvSource({"scale-up, cpus, true", "fit, cpus, true", "scale-up, cpu, false"})
  void aLimitOnAResourceThatNothingHasIsPointedOut(String command, String name, boolean warned) {
    Run run = ask(command, TEN, deployment("web", 1, "cpu: 6"), "--max-total " + name + "=12");
    assertThat(run.out().contains("no node or node group has " + name)).isEqualTo(warned);
  }

  @Test
  void allOrNothingAddsNothingForHalfAWorkload() {
    String flags = "--max-nodes-total 3 --all-or-nothing";
    JsonNode plan = plan(TEN, deployment("web", 5, "cpu: 6"), flags);
    assertThat(plan.get("newNodes").intValue()).isZero();
    assertThat(plan.get("unschedulable")).hasSize(5);
  }

  @Test
  void theExpanderChoosesAndTheLoserIsExplained() {
    String groups = TEN + group("hundred", "cpu: 100, pods: 110", "pricePerHour: 5");
    String web = deployment("web", 4, "cpu: 5");
    assertThat(plan(groups, web, "").at("/decisions/0/group").textValue()).isEqualTo("ten");
    JsonNode decision = plan(groups, web, "--expander least-nodes,price").at("/decisions/0");
    assertThat(decision.get("group").textValue()).isEqualTo("hundred");
    assertThat(decision.at("/rejected/0/reason").textValue()).contains("least-nodes");
    ask("scale-up", groups, web, "--expander cheapest").assertRefused("cheapest", "least-waste");
  }

  @Test
  void podsBelowTheCutoffAreSetAside() {
    String flags =
        "--expendable-pods-priority-cutoff 1 --cluster " + file(folder, pod("low", "", "cpu: 5"));
    JsonNode plan = plan(TEN, deployment("none", 0, "cpu: 1"), flags);
    assertThat(plan.get("newNodes").intValue()).isZero();
    assertThat(plan.at("/setAside/0/pod").textValue()).isEqualTo("default/low");
  }

  @Test
  void fitCountsTheNodesThatGroupsCouldAdd() {
    String groups = group("ten", "cpu: 10, pods: 110", "maxSize: 3");
    String web = deployment("web", 1, "cpu: 1");
    JsonNode fit = ask("fit --grow -o json", groups, web, "").json().at("/workloads/0");
    assertThat(fit.get("replicas").intValue()).isEqualTo(31);
    assertThat(fit.get("newNodes").intValue()).isEqualTo(3);
    assertThat(ask("fit", groups, web, "").out())
        .startsWith("31 more replicas of default/web fit, with 3 new nodes;")
        .containsPattern("Binding constraint: .*ten.*maximum");
    ask("fit --together", groups, web, "").assertRefused("--all-or-nothing");
  }
}
