package dev.headroom.conformance.verdicts;

import static dev.headroom.conformance.plane.Manifests.documents;
import static dev.headroom.conformance.plane.Manifests.yaml;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.headroom.conformance.plane.Manifests;
import dev.headroom.conformance.plane.Scheduler;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * A small cluster and a workload, as manifests, with the number of replicas that fit. The real
 * control plane vouches for the number in {@code SituationsIT}.
 */
record Situation(
    String name, List<JsonNode> cluster, ObjectNode workload, JsonNode beside, int replicas) {
  static final String WORKLOAD = Scheduler.BIND + "app";

  static List<Situation> all() throws IOException {
    try (InputStream in = Situation.class.getResourceAsStream("situations.yaml")) {
      return documents(new String(in.readAllBytes(), StandardCharsets.UTF_8)).stream()
          .map(Situation::of)
          .toList();
    }
  }

  /** Returns the workload with the objects that come beside it. */
  ObjectNode manifests() {
    return Manifests.list(Stream.concat(beside.valueStream(), Stream.of(workload)).toList());
  }

  private static Situation of(ObjectNode fields) {
    List<JsonNode> cluster = new ArrayList<>();
    for (int i = 0; i < fields.required("nodes").asInt(); i++) {
      cluster.add(Manifests.node("n" + i, fields.required("cpu").asInt()));
    }
    fields.path("objects").forEach(cluster::add);
    for (var onNode : fields.path("localVolumes").properties()) {
      for (JsonNode size : onNode.getValue()) {
        cluster.add(localVolume("local-" + cluster.size(), onNode.getKey(), size));
      }
    }
    return new Situation(
        fields.required("name").asText(),
        cluster,
        workload(fields),
        fields.path("beside"),
        fields.required("replicas").asInt());
  }

  private static ObjectNode localVolume(String name, String node, JsonNode size) {
    return yaml(
        """
        apiVersion: v1
        kind: PersistentVolume
        metadata: {name: %s}
        spec:
          storageClassName: local
          accessModes: [ReadWriteOnce]
          capacity: {storage: %s}
          local: {path: /mnt/%1$s}
          nodeAffinity:
            required:
              nodeSelectorTerms:
              - matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [%s]}]
        status: {phase: Available}
        """,
        name, size, node);
  }

  /** Returns a StatefulSet if there are claim templates, and otherwise a Deployment. */
  private static ObjectNode workload(ObjectNode fields) {
    ObjectNode workload =
        yaml(
            """
            apiVersion: apps/v1
            kind: Deployment
            metadata: {name: %s, namespace: default}
            spec:
              replicas: %s
              selector: {matchLabels: {app: probe}}
              template: {metadata: {labels: {app: probe}}, spec: %s}
            """,
            WORKLOAD, fields.required("replicas"), fields.required("spec"));
    for (JsonNode claim : fields.path("claimTemplates")) {
      workload
          .put("kind", "StatefulSet")
          .withObjectProperty("spec")
          .put("podManagementPolicy", "Parallel");
      ArrayNode templates = workload.withArray("/spec/volumeClaimTemplates");
      templates.add(yaml("{metadata: {name: data%d}, spec: %s}", templates.size(), claim));
    }
    return workload;
  }

  @Override
  public String toString() {
    return name;
  }
}
