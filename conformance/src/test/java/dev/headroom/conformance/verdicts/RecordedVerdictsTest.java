package dev.headroom.conformance.verdicts;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Agreement with what kube-scheduler 1.34.3 was recorded deciding. */
class RecordedVerdictsTest {
  private static List<Recording> recordings;

  @BeforeAll
  static void read() throws IOException {
    recordings =
        Recording.readAll(
            RecordedVerdictsTest.class.getResourceAsStream("kube-scheduler-1.34.3.jsonl.gz"));
  }

  /** {@code -Drecordings=FILE} replays another file, such as a failed live run leaves. */
  static List<Recording> recordings() throws IOException {
    String other = System.getProperty("recordings");
    return other == null ? recordings : Recording.readAll(Files.newInputStream(Path.of(other)));
  }

  @Test
  void everyRecordedProbeIsRead() {
    assertThat(Recording.probesWith("feasibleNodes", recordings)).isEqualTo(1120);
    assertThat(Recording.probesWith("replicas", recordings)).isEqualTo(375);
  }

  @ParameterizedTest
  @MethodSource("recordings")
  void agreesWithTheScheduler(Recording recording) {
    assertThat(Comparison.disagreements(recording)).isEmpty();
  }
}
