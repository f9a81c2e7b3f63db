package dev.headroom.conformance.changes;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.headroom.conformance.plane.Manifests;
import dev.headroom.estimator.timeline.DrainResult;
import dev.headroom.estimator.timeline.RolloutResult;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Agreement with what the controllers and the scheduler of Kubernetes 1.34.3 were recorded doing.
 * Each case has a {@code cluster}, a manifest to {@code apply} or a {@code selector} of nodes to
 * drain, and the outcome, on which five runs at different paces agreed.
 */
class RecordedChangesTest {
  /** {@code -Drollouts=FILE} or {@code -Ddrains=FILE} replays another file. */
  private static List<Named<ObjectNode>> read(String kind) throws IOException {
    String other = System.getProperty(kind);
    try (InputStream in =
        new GZIPInputStream(
            other == null
                ? RecordedChangesTest.class.getResourceAsStream(kind + ".jsonl.gz")
                : Files.newInputStream(Path.of(other)))) {
      return Manifests.JSON
          .readerFor(ObjectNode.class)
          .<ObjectNode>readValues(in)
          .readAll()
          .stream()
          .map(each -> Named.of(each.get("name").asText(), each))
          .toList();
    }
  }

  static List<Named<ObjectNode>> rollouts() throws IOException {
    return read("rollouts");
  }

  static List<Named<ObjectNode>> drains() throws IOException {
    return read("drains");
  }

  @ParameterizedTest
  @MethodSource
  void rollouts(ObjectNode recorded) {
    RolloutResult result = Predictions.rollout(recorded.get("cluster"), recorded.get("apply"));
    assertThat(Predictions.fields(result))
        .as("%s", result.orders())
        .isEqualTo(recorded.retain("completes", "updated", "available"));
  }

  @ParameterizedTest
  @MethodSource
  void drains(ObjectNode recorded) {
    DrainResult result =
        Predictions.drain(recorded.get("cluster"), recorded.get("selector").asText());
    assertThat(Predictions.fields(result))
        .as("%s", result.orders())
        .isEqualTo(recorded.retain("completes", "pending", "blockedBy"));
  }
}
