package dev.headroom.cli;

import static dev.headroom.cli.Samples.deployment;
import static dev.headroom.cli.Samples.file;
import static dev.headroom.cli.Samples.group;
import static dev.headroom.cli.Samples.node;
import static dev.headroom.cli.Samples.pod;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.headroom.cli.internal.scaleup.Packing;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Input at the edge of what can be written. The timeout only tells a hang from an answer. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ExtremeInputTest {
  private static final String NODE = node("n", "zone: a", "cpu: 4, memory: 8Gi, pods: 110");
  private static final String GROUP = group("g", "cpu: 4, memory: 8Gi, pods: 110", "");
  private static final String MOST = Long.toString(Long.MAX_VALUE);

  @TempDir Path folder;

  /** Asks in the formats for people too, which do arithmetic of their own. */
  private Run ask(String command, String cluster, String workloads) {
    String line =
        command + " --cluster - " + (workloads.isEmpty() ? "" : "-f " + file(folder, workloads));
    Run json = Run.withInput(cluster, line + " -o json");
    for (String format : List.of("text", "html")) {
      Run run = Run.withInput(cluster, line + " -o " + format);
      assertThat(run.status()).as(run.err()).isEqualTo(json.status());
      assertThat(run.out()).doesNotContain("NaN", "Infinity");
    }
    return json;
  }

  private Run scaleUp(String groups, String cluster, String workloads) {
    return ask("scale-up --node-groups " + file(folder, groups), cluster, workloads);
  }

  @Test
  void theMostReplicasThatCanBeWritten() {
    String web = deployment("web", Integer.MAX_VALUE, "cpu: 1");
    assertThat(ask("fit", NODE, web).json().at("/workloads/0/replicas").intValue()).isEqualTo(4);
    assertThat(ask("fit --together", NODE, web + web.replace("web", "api")).json().get("sets"))
        .hasToString("0");
    assertThat(ask("explain", NODE, web).json().get("pods")).hasSize(1);
    scaleUp(GROUP, NODE, web).assertRefused("replicas", "1000000");
    ask("fit", NODE, deployment("web", Integer.MAX_VALUE + 1L, "")).assertRefused("replicas");
  }

  @Test
  void aPodWithNoRequestsIsHeldByThePodLimit() {
    JsonNode fit = ask("fit", NODE, deployment("web", 1, "")).json().at("/workloads/0");
    assertThat(fit.get("replicas").intValue()).isEqualTo(110);
    assertThat(fit.get("reasons")).hasToString("{\"Too many pods\":1}");
    assertThat(scaleUp(GROUP, NODE, deployment("web", 331, "")).json().get("newNodes").intValue())
        .isEqualTo(3);
  }

  @Test
  void aNodeThatListsNoPodLimitGetsTheKubeletsAndAWarning() {
    JsonNode answer = ask("fit", node("n", "", "cpu: 4"), deployment("web", 1, "")).json();
    assertThat(answer.at("/workloads/0/replicas").intValue()).isEqualTo(110);
    assertThat(answer.get("warnings").toString()).contains("110");
  }

  @Test
  void aCountWithNoEndStopsAtALimitAndSaysSo() {
    String endless = node("n", "", "pods: " + MOST) + node("m", "", "pods: " + MOST);
    JsonNode fit = ask("fit", endless, deployment("web", 1, "")).json().at("/workloads/0");
    assertThat(fit.get("replicas").intValue()).isEqualTo(Integer.MAX_VALUE);
    assertThat(fit.get("stoppedBy").textValue()).isEqualTo("the replica limit");
  }

  @ParameterizedTest
  @ValueSource(strings = {"cpu: 1m, pods: 110", "cpu: 64, pods: 0", "pods: 110"})
  void aTemplateThatFitsNothingAddsNoNode(String allocatable) {
    Path groups = file(folder, group("g", allocatable, ""));
    String web = deployment("web", 9, "cpu: 1");
    for (Packing packing : Packing.values()) {
      JsonNode plan =
          ask("scale-up --packing " + packing + " --node-groups " + groups, NODE, web).json();
      assertThat(plan.get("newNodes").intValue()).isZero();
      assertThat(plan.get("unschedulable")).hasSize(5);
    }
    assertThat(ask("fit --node-groups " + groups, NODE, web).json().at("/workloads/0/replicas"))
        .hasToString("4");
  }

  @Test
  void quantitiesNearOverflowAreCountedExactly() {
    String vast = "memory: " + MOST + ", pods: 110";
    String cluster = node("n", "zone: a", vast) + node("m", "zone: b", vast);
    String web = deployment("web", 5, "memory: 4Ei");
    assertThat(ask("fit", cluster, web).json().at("/workloads/0/replicas").intValue()).isEqualTo(2);
    assertThat(ask("explain", cluster, web).json().at("/pods/0/feasibleNodes")).hasSize(2);
    assertThat(scaleUp(group("g", vast, ""), cluster, web).json().get("newNodes").intValue())
        .isEqualTo(3);

    String running = cluster + pod("a", "n", "memory: 4Ei") + pod("b", "m", "memory: 4Ei");
    assertThat(ask("scale-down", running, "").json().get("removable")).isEmpty();
    assertThat(ask("outage --each zone", running, "").json().at("/scenarios/0/stranded"))
        .hasSize(1);
  }

  @Test
  void quantitiesPastOverflowAreRefused() {
    ask("fit", NODE, deployment("web", 1, "memory: 8Ei")).assertRefused("memory", "too large");
    ask("fit", NODE, deployment("web", 1, "cpu: 1E")).assertRefused("cpu", "too large");
    String tooMuch = NODE + pod("a", "n", "memory: 7Ei") + pod("b", "n", "memory: 7Ei");
    ask("fit", tooMuch, deployment("web", 1, "")).assertRefused("default/b", "add up to more than");
  }
}
