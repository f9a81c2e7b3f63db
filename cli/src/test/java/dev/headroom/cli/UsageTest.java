package dev.headroom.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.cli.internal.Commands;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UsageTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ''                                               | name a command: fit,
          explian                                          | Did you mean explain?
          fit --cluster examples/cluster.yaml              | --filename
          explain --cluster - --clustre x                  | Did you mean --cluster?
          explain --cluster - -o xml                       | not one of text, json, yaml, html
          explain --cluster - -o prometheus                | not one of text, json, yaml, html
          explain --cluster - --now yesterday              | RFC 3339
          fit --cluster - -f x --time-limit 5              | --time-limit
          fit --cluster - -f -                             | standard input
          dump --cluster - -o html                         | always JSON
          explain --cluster=                               | a path is empty
          explain --cluster absent.yaml                    | absent.yaml
          explain --cluster @absent.yaml                   | @absent.yaml
          explain --kubeconfig absent.yaml                 | absent.yaml
          """)
  void badUsageExitsWith2AndSaysWhatIsWrong(String line, String message) {
    Run.of(line).assertRefused(message);
  }

  @Test
  void flagsMayStandBeforeTheCommand() {
    Run run = Run.of("-n explain --cluster=examples/cluster.yaml -o json fit -f examples/web.yaml");
    assertThat(run.json().at("/workloads/0/name").asText()).isEqualTo("shop/web");
  }

  @Test
  void aWrongValueIsLocated() {
    Run.withInput(Samples.pod("web", "", "memory: 1GB"), "explain --cluster -")
        .assertRefused("standard input:4", "web", "requests.memory", "1GB");
  }

  @Test
  void anErrorKeepsAHostileNameAsText() {
    Run run = Run.withInput(Samples.pod(Samples.HOSTILE, "", "cpu: -1"), "explain --cluster -");
    run.assertRefused("<img");
    assertThat(run.err()).hasLineCount(1).doesNotContain("\033", "\u202e");
  }

  @Test
  void helpListsEveryCommand() {
    Run run = Run.of("--help");
    assertThat(run.status()).isZero();
    assertThat(run.out()).containsSubsequence(Commands.NAMES).contains("Exit status");
    assertThat(Run.of("help")).isEqualTo(run);
    assertThat(Run.of("help fit").out()).startsWith("Usage: headroom fit");
  }

  @Test
  void completionKnowsCommandsFlagsAndValues() {
    assertThat(Run.of("completion").out()).contains("explain", "--together", "html");
  }
}
