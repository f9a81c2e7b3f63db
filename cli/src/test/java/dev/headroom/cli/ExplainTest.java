package dev.headroom.cli;

import static dev.headroom.cli.Samples.deployment;
import static dev.headroom.cli.Samples.file;
import static dev.headroom.cli.Samples.node;
import static dev.headroom.cli.Samples.pod;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExplainTest {
  private static final String NODES =
      node("small", "", "cpu: 2, memory: 8Gi, pods: 110")
          + node("large", "", "cpu: 8, memory: 8Gi, pods: 110");

  @TempDir Path folder;

  @Test
  void withoutWorkloadsExplainsEachPendingPodInOrder() {
    String cluster =
        NODES + pod("c", "", "cpu: 4") + pod("b", "", "cpu: 9") + pod("a", "", "cpu: 4");
    Run run = Run.withInput(cluster, "explain --cluster - -o json --check");
    assertThat(run.status()).isOne();
    assertThat(run.json().get("pods"))
        .map(pod -> pod.get("name").textValue() + pod.get("feasibleNodes") + pod.get("reasons"))
        .containsExactly(
            "default/c[\"large\"]{\"Insufficient cpu\":1}",
            "default/b[]{\"Insufficient cpu\":2}",
            "default/a[\"large\"]{\"Insufficient cpu\":1}");
    assertThat(Run.withInput(cluster, "explain --cluster -").out())
        .startsWith("No node takes 1 of the 3 pods.")
        .contains("default/c and 1 like it");
  }

  @Test
  void showsEachFeasibleNodesScoresBestFirst() {
    String command = "explain --cluster - -f " + file(folder, deployment("web", 3, "cpu: 1"));
    JsonNode scores = Run.withInput(NODES, command + " -o json").json().at("/pods/0/scores");
    assertThat(scores.findValuesAsText("node")).containsExactly("large", "small");
    // Least allocated: the mean of 87% of the CPU and, with the default request, 97% of the memory.
    assertThat(scores.at("/0/plugins/NodeResourcesFit").intValue()).isEqualTo(92);
    assertThat(Run.withInput(NODES, command).out())
        .containsPattern("NodeResourcesFit.*\n +large .* 92");
  }

  @Test
  void aPreFilterRefusalIsThePodsReason() {
    String volume = "volumes: [{name: v, persistentVolumeClaim: {claimName: lost}}]";
    Path workload = file(folder, deployment("web", 1, "cpu: 1", volume));
    Run.withInput(NODES + pod("old", "small", ""), "explain --cluster - -o json -f " + workload)
        .assertJson(
            """
            {pods: [{name: default/web, feasibleNodes: [], reasons: {}, binding: [], scores: [],
                     nearest: [], fixes: [], dismissed: [],
                     podReason: 'persistentvolumeclaim "lost" not found'}],
             warnings: []}
            """);
  }

  @Test
  void aClusterWithNoPendingPodPassesTheCheck() {
    Run run = Run.withInput(NODES, "explain --cluster - --check");
    assertThat(run.status()).isZero();
    assertThat(run.out()).startsWith("No pod is pending.");
  }
}
