package dev.headroom.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.cli.internal.terminal.Terminal;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class RehearsalTest {
  @Test
  void everyRehearsedQuestionIsAnswered() {
    assertThat(Rehearsal.rehearse(Path.of("examples"), Terminal.ofProcess())).isZero();
  }
}
