package dev.headroom.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class RehearsalTest {
  @Test
  void everyRehearsedQuestionIsAnswered() {
    assertThat(Rehearsal.rehearse(Path.of("examples"), Terminal.ofProcess())).isZero();
  }
}
