package dev.headroom.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.headroom.core.Cluster;
import dev.headroom.core.DaemonSet;
import dev.headroom.core.DisruptionBudget;
import dev.headroom.core.Namespace;
import dev.headroom.core.NodeLoad;
import dev.headroom.core.PersistentVolume;
import dev.headroom.core.ResourceQuota;
import dev.headroom.core.Revision;
import dev.headroom.core.StorageClass;
import dev.headroom.core.VolumeClaim;
import dev.headroom.kubernetes.KubernetesReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A dump and node group files of 0.1.0 mean what they meant then. */
class ReleasedFilesTest {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Path DUMP = Path.of(Release.FOLDER, "dump.json");

  static List<Named<JsonNode>> answers() throws IOException {
    List<Named<JsonNode>> answers = new ArrayList<>();
    for (String line : Release.lines("answers.jsonl")) {
      JsonNode recorded = JSON.readTree(line);
      answers.add(Named.of(recorded.get("line").asText(), recorded));
    }
    return answers;
  }

  @ParameterizedTest
  @MethodSource("answers")
  void theyGiveTheSameAnswers(JsonNode recorded) {
    // The default packing has since become a cheaper one.
    Run run =
        Release.run(
            recorded
                .get("line")
                .asText()
                .replaceFirst("^scale-up (?!.*--packing)", "scale-up --packing first-fit "));
    assertKept("", recorded.get("answer"), run.json());
    assertThat(run.status()).isEqualTo(recorded.get("status").asInt());
  }

  @Test
  void theDumpOpensWhole() throws IOException {
    Map<String, Long> stored =
        objects(JSON.readTree(DUMP.toFile())).values().stream()
            .collect(
                Collectors.groupingBy(
                    object -> object.get("kind").asText(), Collectors.counting()));
    Cluster cluster = KubernetesReader.readCluster(DUMP);
    assertThat((long) cluster.nodes().size()).isEqualTo(stored.get("Node"));
    assertThat((long) cluster.pods().size()).isEqualTo(stored.get("Pod"));
    Map.of(
            "Namespace", Namespace.class,
            "DaemonSet", DaemonSet.class,
            "PodDisruptionBudget", DisruptionBudget.class,
            "ResourceQuota", ResourceQuota.class,
            "StorageClass", StorageClass.class,
            "PersistentVolume", PersistentVolume.class,
            "PersistentVolumeClaim", VolumeClaim.class,
            "ReplicaSet", Revision.class,
            "NodeMetrics", NodeLoad.class)
        .forEach(
            (kind, type) ->
                assertThat((long) cluster.objects().list(type).size())
                    .as(kind)
                    .isEqualTo(stored.get(kind)));
  }

  @Test
  void dumpingItAgainLosesNoField() throws IOException {
    Map<String, JsonNode> stored = objects(JSON.readTree(DUMP.toFile()));
    Map<String, JsonNode> read = objects(Release.run("dump --cluster dump.json").json());
    assertThat(read.keySet()).isNotEmpty().isEqualTo(stored.keySet());
    stored.forEach((id, object) -> assertKept(id, object, read.get(id)));
  }

  private static Map<String, JsonNode> objects(JsonNode dump) {
    return dump.required("items")
        .valueStream()
        .collect(Collectors.toMap(ReleasedFilesTest::id, object -> object));
  }

  private static String id(JsonNode object) {
    return String.join(
        "/",
        object.get("kind").asText(),
        object.at("/metadata/namespace").asText(),
        object.at("/metadata/name").asText());
  }

  /** An object may gain fields, unless its keys are data. Nothing else may differ. */
  private static void assertKept(String path, JsonNode old, JsonNode now) {
    assertThat(now.getNodeType()).as(path).isEqualTo(old.getNodeType());
    if (old.isArray()) {
      assertThat(now.size()).as("items in %s: %s", path, now).isEqualTo(old.size());
      for (int i = 0; i < old.size(); i++) {
        assertKept(path + "/" + i, old.get(i), now.get(i));
      }
    } else if (old.isObject() && !path.matches(".*/(nodes|reasons)")) {
      old.forEachEntry((name, value) -> assertKept(path + "/" + name, value, now.path(name)));
    } else if (path.endsWith("/costLowerBound")) {
      assertThat(now.asDouble())
          .as("a bound may only tighten")
          .isGreaterThanOrEqualTo(old.asDouble());
    } else {
      assertThat((Object) now).as(path).isEqualTo(old);
    }
  }
}
