package dev.headroom.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What only a process of its own can show. */
class ProcessTest {
  private static final String FIT = "fit -f examples/web.yaml --cluster ";

  @TempDir Path folder;

  @Test
  void onlyATerminalWithoutNoColorGetsColour() throws Exception {
    String line = FIT + "examples/cluster.yaml";
    String terminal = "-Dheadroom.terminals=out";
    assertThat(Run.inNewJvm(terminal, line, Map.of()).out()).startsWith("\033[");
    assertThat(Run.inNewJvm(terminal, line, Map.of("NO_COLOR", "1")).out())
        .contains("replicas")
        .doesNotContain("\033");
  }

  @Test
  void aPipedQuestionAboutJsonLoadsNoLibraryThatItDoesNotUse() throws Exception {
    Path cluster = folder.resolve("cluster.json");
    Files.writeString(cluster, Run.of("dump --cluster examples/cluster.yaml").out());
    Path classes = folder.resolve("classes");
    Run run =
        Run.inNewJvm("-Xlog:class+load:file=" + classes, "explain --cluster " + cluster, Map.of());
    assertThat(run.out()).startsWith("shop/reindex-0 fits on none").doesNotContain("\033");
    assertThat(Files.readAllLines(classes))
        .anyMatch(line -> line.contains("ExplainCommand"))
        .noneMatch(line -> line.matches(".*\\] (io.fabric8|io.grpc|org.yaml|org.ojalgo).*"))
        .noneMatch(line -> line.contains("ScaleUpCommand"));
  }

  @Test
  void runningOutOfMemoryIsOneLineWithTheRemedy() throws Exception {
    Path cluster = folder.resolve("cluster.json");
    try (Writer out = Files.newBufferedWriter(cluster)) {
      for (int i = 0; i < 150_000; i++) {
        out.write("{\"kind\":\"Node\",\"metadata\":{\"name\":\"" + "n".repeat(200) + i + "\"}}\n");
      }
    }
    Run run = Run.inNewJvm("-Xmx24m", FIT + cluster, Map.of());
    assertThat(run.status()).isEqualTo(3);
    assertThat(run.out()).isEmpty();
    assertThat(run.err()).contains("out of memory", "HEADROOM_OPTS=-Xmx").doesNotContain("\tat ");
  }
}
