package dev.headroom.conformance.verdicts;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Agreement with what kube-scheduler 1.34.3 was recorded deciding. */
class RecordedVerdictsTest {
  private static List<Recording> filters;
  private static List<Recording> further;
  private static List<Recording> devices;

  /** Of the 1.36 plugin with the allocator of 1.36.3, run in process. */
  private static List<Recording> newerDevices;

  @BeforeAll
  static void read() throws IOException {
    filters = resource("kube-scheduler-1.34.3.jsonl.gz");
    further = resource("kube-scheduler-1.34.3-further.jsonl.gz");
    devices = resource("kube-scheduler-1.34.3-devices.jsonl.gz");
    newerDevices = resource("plugin-1.36-devices.jsonl.gz");
  }

  private static List<Recording> resource(String name) throws IOException {
    return Recording.readAll(RecordedVerdictsTest.class.getResourceAsStream(name));
  }

  /** {@code -Drecordings=FILE} replays another file, such as a failed live run leaves. */
  static List<Recording> recordings() throws IOException {
    String other = System.getProperty("recordings");
    return other == null
        ? Stream.of(filters, further, devices, newerDevices).flatMap(List::stream).toList()
        : Recording.readAll(Files.newInputStream(Path.of(other)));
  }

  @Test
  void everyRecordedProbeIsRead() {
    assertThat(Recording.probesWith("feasibleNodes", filters)).isEqualTo(1120);
    assertThat(Recording.probesWith("replicas", filters)).isEqualTo(375);
    assertThat(Recording.probesWith("feasibleNodes", devices)).isEqualTo(216);
    assertThat(Recording.probesWith("scores", further)).isPositive();
  }

  @ParameterizedTest
  @MethodSource("recordings")
  void agreesWithTheScheduler(Recording recording) {
    assertThat(Comparison.disagreements(recording)).isEmpty();
  }
}
