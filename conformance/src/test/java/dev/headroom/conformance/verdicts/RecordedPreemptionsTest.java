package dev.headroom.conformance.verdicts;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Agreement with whom kube-scheduler 1.34.3 was recorded preempting. */
class RecordedPreemptionsTest {
  private static List<Recording> own() throws IOException {
    return Recording.readAll(
        RecordedPreemptionsTest.class.getResourceAsStream(
            "kube-scheduler-1.34.3-preemption.jsonl.gz"));
  }

  /** {@code -Dpreemptions=FILE} replays another file, such as a failed live run leaves. */
  static List<Recording> recordings() throws IOException {
    String other = System.getProperty("preemptions");
    return other == null ? own() : Recording.readAll(Files.newInputStream(Path.of(other)));
  }

  @Test
  void everyRecordedProbeIsRead() throws IOException {
    assertThat(Recording.probesWith("nominatedNode", own())).isEqualTo(396);
  }

  @ParameterizedTest
  @MethodSource("recordings")
  void agreesWithTheScheduler(Recording recording) {
    assertThat(Comparison.disagreements(recording)).isEmpty();
  }
}
