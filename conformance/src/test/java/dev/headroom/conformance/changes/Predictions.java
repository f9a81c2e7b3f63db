package dev.headroom.conformance.changes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.headroom.conformance.plane.Manifests;
import dev.headroom.core.Cluster;
import dev.headroom.estimator.Headroom;
import dev.headroom.estimator.timeline.DrainResult;
import dev.headroom.estimator.timeline.RolloutResult;
import dev.headroom.kubernetes.Changes;
import dev.headroom.kubernetes.Input;
import dev.headroom.kubernetes.KubernetesReader;
import java.io.ByteArrayInputStream;
import java.util.List;

/** Headroom's answers about a change, in the fields of a recording. */
final class Predictions {
  private Predictions() {}

  static RolloutResult rollout(JsonNode cluster, JsonNode manifest) {
    Changes changes =
        KubernetesReader.readChanges(
            KubernetesReader.readCluster(input(cluster)), input(manifest), "default", List.of());
    Cluster joined = changes.manifests().cluster();
    assertThat(KubernetesReader.unsimulated(joined)).isEmpty();
    return Headroom.of(joined).rollout(changes.controllers());
  }

  static DrainResult drain(JsonNode objects, String selector) {
    return Headroom.of(KubernetesReader.readCluster(input(objects)))
        .drain(KubernetesReader.parseSelector(selector));
  }

  static ObjectNode fields(RolloutResult result) {
    RolloutResult.Rollout only = result.workloads().get(0);
    return Manifests.JSON
        .createObjectNode()
        .put("completes", only.completes())
        .put("updated", only.updated())
        .put("available", only.available());
  }

  static ObjectNode fields(DrainResult result) {
    ObjectNode fields =
        Manifests.JSON
            .createObjectNode()
            .put("completes", result.completes())
            .put("pending", result.aftermath().pending().size());
    result
        .blockedBy()
        .forEach(id -> fields.withArray("blockedBy").add(id.substring(id.indexOf('/') + 1)));
    fields.withArray("blockedBy");
    return fields;
  }

  private static List<Input> input(JsonNode json) {
    return List.of(Input.of("recorded", new ByteArrayInputStream(json.toString().getBytes(UTF_8))));
  }
}
