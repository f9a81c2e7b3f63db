package dev.headroom.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What HTML and Markdown say beyond the text. */
class PagesTest {
  private static final String SHOP = " --cluster examples/cluster.yaml";
  private static final String PRICED = SHOP + " --node-groups examples/node-groups.yaml";
  private static final String RUNNING = " --cluster examples/running.yaml";

  static List<String> questions() {
    return List.of(
        "fit -f examples/web.yaml" + SHOP,
        "explain -f examples/launch.yaml" + SHOP,
        "scale-up --expected -f examples/launch.yaml" + PRICED,
        "scale-down" + PRICED,
        "consolidate" + PRICED,
        "outage --each topology.kubernetes.io/zone" + PRICED,
        "max-scale" + SHOP,
        "rollout -f examples/release.yaml --grow --node-groups examples/node-groups.yaml" + RUNNING,
        "drain -l tier=general --replace" + RUNNING,
        "divide -f examples/web.yaml --member examples/east=examples/cluster.yaml");
  }

  @ParameterizedTest
  @MethodSource("questions")
  void aPageSaysWhereItIsFromAndGivesMoneyByTheMonth(String question) {
    for (String format : List.of("html", "markdown")) {
      String command = question + " --now 2026-03-01T10:30:00+01:00 -o " + format;
      Run run = Run.of(command);
      assertThat(run.out())
          .as(run.err())
          .containsPattern("Cluster\\W+(dt>\\s<dd>)?examples/")
          .contains("2026-03-01 09:30 UTC", "headroom " + command, "Version")
          .doesNotContain("an hour");
      assertThat(Run.of(command)).isEqualTo(run);
    }
  }

  @Test
  void theCurrencyAndTheNameAreTheUsers() {
    assertThat(Run.of("scale-up -o markdown --currency EUR --cluster-name shop" + PRICED).out())
        .startsWith("## Add 1 node to place 1 pod, at €368 a month.")
        .contains("**Cluster:** shop", "| Cost a month |", "| €368 |")
        .contains("| memory-a-new-1 | memory-a | zone-a | r5.2xlarge |", "9 unchanged nodes");
    assertThat(Run.of("scale-up --currency CHF" + PRICED).out())
        .contains("CHF 0.504 an hour (CHF 368 a month)");
    Run.of("scale-up --currency 1.08" + PRICED).assertRefused("--currency", "1.08");
  }

  @Test
  void theReportAndTheFixesGiveMoneyAsTheOtherPagesDo() {
    assertThat(Run.of("report -o html --currency EUR" + PRICED).out())
        .contains("The nodes cost €2,967 a month")
        .as("a pool is not drawn as a node")
        .doesNotContain("Each column is a node");
    assertThat(Run.of("explain -o markdown --currency EUR" + PRICED).out())
        .contains("at €368 a month");
  }

  @Test
  void aGateShowsItsVerdict() {
    Run run = Run.of("rollout -f examples/release.yaml -o markdown --check" + RUNNING);
    assertThat(run.status()).isEqualTo(1);
    assertThat(run.out()).startsWith("## ❌").contains("**Check:** failed");
  }

  @Test
  void aRolloutIsShownStepByStep() {
    assertThat(Run.of("rollout -f examples/release.yaml -o markdown" + RUNNING).out())
        .containsSubsequence(
            "Steps of shop/api",
            "| Step | Creates | Deletes | Old | New | Pending |",
            "| 0 | 0 | 0 | 6 | 0 | 0 |",
            "| 1 | 1 | 0 | 6 | 0 | 1 |\n\n",
            "Steps of shop/cache",
            "| 1 | 0 | 1 | 2 | 0 | 0 |",
            "| 6 | 1 | 0 | 0 | 3 | 0 |\n");
  }
}
