package dev.headroom.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class InterruptedDumpTest {
  @Test
  @DisabledOnOs(value = OS.WINDOWS, disabledReason = "It has no signal that a process can handle")
  void leavesNoFile(@TempDir Path folder) throws Exception {
    Process dump =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName(),
                "dump",
                "--cluster=-",
                "--output-file=" + folder.resolve("cluster.json"))
            .start();
    try {
      // More than a pipe holds, so the write returns only once the dump is reading.
      dump.getOutputStream().write("\n".repeat(1 << 21).getBytes());
      assertThat(folder).isNotEmptyDirectory();
      // Unlike the process's own method, this leaves its input open.
      dump.toHandle().destroy();
      dump.waitFor();
      assertThat(folder).isEmptyDirectory();
    } finally {
      dump.destroyForcibly();
    }
  }
}
