package dev.headroom.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DumpTest {
  private static final String DUMP = "dump --cluster examples/cluster.yaml";
  private static final String FIT = "fit -f examples/launch.yaml -o json --cluster ";

  @Test
  void aDumpGivesTheSameAnswersAsItsSource(@TempDir Path folder) {
    String expected = Run.of(FIT + "examples/cluster.yaml").out();
    assertThat(Run.withInput(Run.of(DUMP).out(), FIT + "-").out()).isNotEmpty().isEqualTo(expected);

    Path file = folder.resolve("cluster.json.gz");
    assertThat(Run.of(DUMP + " --output-file " + file)).isEqualTo(new Run(0, "", ""));
    assertThat(Run.of(FIT + file).out()).isEqualTo(expected);
  }

  @Test
  void aFileThatCannotBeWrittenIsNamed(@TempDir Path folder) {
    Run run = Run.of(DUMP + " --output-file " + folder.resolve("absent/cluster.json"));
    assertThat(run.status()).isEqualTo(3);
    assertThat(run.err()).contains("cannot write", "absent/cluster.json").hasLineCount(1);
  }
}
