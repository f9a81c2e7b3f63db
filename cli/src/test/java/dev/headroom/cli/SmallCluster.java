package dev.headroom.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;

/** Writes a cluster whose pods ask for whole CPUs, and asks about changes to it. */
abstract class SmallCluster {
  private static final String TEMPLATE =
      "{metadata: {labels: {app: %s}}, spec: {%s containers: [{name: c, image: 'i:%d', resources: {requests: {cpu: %d}}}]}}";
  static final String NO_DIP = "strategy: {rollingUpdate: {maxSurge: 1, maxUnavailable: 0}},";
  static final String ONE_BY_ONE = "strategy: {rollingUpdate: {maxSurge: 0, maxUnavailable: 1}},";

  @TempDir Path folder;
  final List<String> state = new ArrayList<>();

  void node(String name, int cpus, String labels) {
    state.add(
        "{kind: Node, metadata: {name: %s, labels: {kubernetes.io/hostname: %1$s, %s}}, status: {allocatable: {cpu: %d, pods: 110}}}"
            .formatted(name, labels, cpus));
  }

  static String workload(
      String kind, String name, String spec, String podSpec, int version, int cpus) {
    return "{apiVersion: apps/v1, kind: %s, metadata: {name: %s}, spec: {%s selector: {matchLabels: {app: %2$s}}, template: %s}}"
        .formatted(kind, name, spec, TEMPLATE.formatted(name, podSpec, version, cpus));
  }

  void pod(String name, String app, String owner, String node, String spec, int cpus) {
    state.add(
        ("{kind: Pod, metadata: {name: %s, labels: {app: %s}, ownerReferences: [%s]},"
                + " spec: {nodeName: '%s', %s containers: [{name: c, image: 'i:1', resources: {requests: {cpu: %d}}}]}}")
            .formatted(
                name,
                app,
                owner.isEmpty() ? "" : "{controller: true, " + owner + "}",
                node,
                spec,
                cpus));
  }

  /** Adds version 1 of a workload, with a pod of one CPU on each of some nodes. */
  void runs(String kind, String name, String podSpec, String... nodes) {
    state.add(workload(kind, name, "replicas: " + nodes.length + ",", podSpec, 1, 1));
    String owner =
        kind.equals("Deployment")
            ? "kind: ReplicaSet, name: " + name + "-old"
            : "kind: " + kind + ", name: " + name;
    for (int i = 0; i < nodes.length; i++) {
      pod(name + "-" + i, name, owner, nodes[i], podSpec, 1);
    }
  }

  void budget(String app, String rule) {
    state.add(
        "{kind: PodDisruptionBudget, metadata: {name: %s}, spec: {%s, selector: {matchLabels: {app: %1$s}}}}"
            .formatted(app, rule));
  }

  Run run(String input, String line) throws IOException {
    Path file = Files.writeString(folder.resolve("state.yaml"), String.join("\n---\n", state));
    return Run.withInput(input, line + " --check -o json --cluster " + file);
  }

  Run rollout(String... manifests) throws IOException {
    return run(String.join("\n---\n", manifests), "rollout -f -");
  }

  static void assertHas(JsonNode actual, String fields) {
    JsonNode expected = new ObjectMapper().valueToTree(new org.yaml.snakeyaml.Yaml().load(fields));
    expected
        .properties()
        .forEach(
            field ->
                assertThat(actual.get(field.getKey()))
                    .as("%s in %s", field.getKey(), actual)
                    .isEqualTo(field.getValue()));
  }
}
