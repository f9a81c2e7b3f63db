package dev.headroom.cli.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.cli.internal.terminal.EscapedLog;
import dev.headroom.cli.internal.terminal.Progress;
import dev.headroom.cli.internal.terminal.Terminal;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.util.List;
import org.junit.jupiter.api.Test;

class FailuresTest {
  private final ByteArrayOutputStream log = new ByteArrayOutputStream();
  private final PrintStream err = new PrintStream(log, true, UTF_8);

  private int runInto(OutputStream out, String line) {
    return Cli.run(new Terminal(System.in, out, err, false, true, false), line.split(" "));
  }

  @Test
  void aClosedPipeEndsQuietlyAndKeepsTheVerdict() throws IOException {
    Pipe pipe = Pipe.open();
    pipe.source().close();
    try (OutputStream out = Channels.newOutputStream(pipe.sink())) {
      String fit = "fit --cluster examples/cluster.yaml -f examples/launch.yaml";
      for (String format : List.of("text", "json", "yaml", "html")) {
        assertThat(runInto(out, fit + " -o " + format)).isZero();
      }
      assertThat(runInto(out, fit + " --check")).isOne();
    }
    assertThat(log.toString(UTF_8)).isEmpty();
  }

  @Test
  void aFullDiskIsAFailure() {
    OutputStream full =
        new OutputStream() {
          @Override
          public void write(int value) throws IOException {
            throw new IOException("No space left on device");
          }
        };
    assertThat(runInto(full, "completion")).isEqualTo(3);
    assertThat(log.toString(UTF_8))
        .isEqualTo("error: cannot write the result: No space left on device\n");
  }

  @Test
  void aBugIsOneLineThatSaysHowToLearnMore() {
    assertThat(Failures.report(new IllegalStateException("a\nb"), err)).isEqualTo(3);
    assertThat(log.toString(UTF_8)).hasLineCount(1).contains("a\\u{a}b", "HEADROOM_DEBUG");
  }

  @Test
  void aLoggedNameCannotForgeALineOrSteerTheTerminal() {
    PrintStream escaped = new EscapedLog(err);
    escaped.println("pod x\nERROR forged\033[2J");
    escaped.println((Object) "y\r");
    assertThat(log.toString(UTF_8)).isEqualTo("pod x\\u{a}ERROR forged\\u{1b}[2J\ny\\u{d}\n");
  }

  @Test
  void progressAppearsOnATerminalAndIsWiped() throws InterruptedException {
    Terminal screen =
        new Terminal(System.in, OutputStream.nullOutputStream(), err, true, true, true);
    try (Progress progress = Progress.start(screen)) {
      progress.show("Reading \033x");
      for (int tries = 0; tries < 600 && log.size() == 0; tries++) {
        Thread.sleep(50);
      }
    }
    assertThat(log.toString(UTF_8)).startsWith("\r\033[KReading \\u{1b}x (").endsWith("\r\033[K");
  }
}
