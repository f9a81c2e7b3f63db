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

/** Two small pods and a large one pack on two nodes, but the scheduler spreads the small ones. */
class ExpectedTest {
  private static final String SMALL = deployment("small", 2, "cpu: 2");
  private static final String LARGE = deployment("large", 1, "cpu: 4");
  private static final String FULL = node("old", "", "cpu: 1, pods: 9") + pod("p", "old", "cpu: 1");

  @TempDir private Path folder;

  private Run run(String workloads, String groupSpec, String flags) {
    return Run.of(
        "scale-up --expected --check --cluster %s -f %s --node-groups %s %s"
            .formatted(
                file(folder, FULL),
                file(folder, workloads),
                file(folder, group("g", "cpu: 4, pods: 9", groupSpec)),
                flags));
  }

  @Test
  void aSecondRoundAddsANodeForThePodThatWaits() {
    Run run = run(SMALL + LARGE, "pricePerHour: 0.1", "-o json");
    assertThat(run.status()).isZero();
    assertThat(run.json().get("newNodes").asInt()).isEqualTo(2);
    assertThat(run.json().get("expected"))
        .hasToString(
            "{\"pendingAfterFirstRound\":1,\"rounds\":2,\"newNodes\":3,\"costPerHour\":0.3,"
                + "\"groups\":{\"g\":3},\"pending\":[]}");
    assertThat(run(SMALL + LARGE, "", "").out())
        .contains("Expected: 2 nodes now, about 1 pod will wait, 3 nodes in the end.");
  }

  @Test
  void aPlanHoldsIfTheLargePodComesFirstOrThePackingIsTheSchedulers() {
    assertThat(run(LARGE + SMALL, "", "").out()).contains("Expected: the plan holds");
    assertThat(run(SMALL + LARGE, "", "--packing scheduler").out())
        .startsWith("Add 3 nodes")
        .contains("Expected: the plan holds");
  }

  /** The group has no selector, so only the forecast knows that the new nodes are its own. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "maxSize: 2 | | node group g is at its maximum of 2",
        "maxSize: 2, targetSize: 1 | | node group g is at its maximum of 2",
        "maxSize: 9 | --max-nodes-total 3 | the cluster is at its limit of 3 nodes"
      })
  void aLimitThatThePlanJustMeetsLeavesThePodPending(String spec, String flags, String limit) {
    Run run = run(SMALL + LARGE, spec, "-o json " + (flags == null ? "" : flags));
    assertThat(run.status()).isOne();
    assertThat(run.json().get("unschedulable")).isEmpty();
    assertThat(run.json().at("/expected/pending/0/pod").asText()).isEqualTo("default/large-0");
    assertThat(run.json().at("/expected/stoppedBy").asText()).isEqualTo(limit);
  }

  @Test
  void whatAllOrNothingLeavesOutGetsNoLaterRound() {
    JsonNode expected =
        run(SMALL + deployment("huge", 1, "cpu: 9"), "", "--all-or-nothing -o json")
            .json()
            .get("expected");
    assertThat(expected.get("newNodes").asInt()).isZero();
    assertThat(expected.get("pending")).hasSize(3);
  }
}
