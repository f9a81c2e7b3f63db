package dev.headroom.kubernetes;

import dev.headroom.core.Cluster;
import dev.headroom.core.PodSpec;
import java.util.List;

/** Reads objects that a test spells out. */
final class Texts {
  static final Cluster EMPTY = Cluster.of(List.of(), List.of());

  private Texts() {}

  static List<Input> input(String text) {
    return List.of(Input.ofText("in.yaml", text));
  }

  static String documents(String... documents) {
    return String.join("\n---\n", documents);
  }

  static Cluster cluster(String... documents) {
    return KubernetesReader.readCluster(input(documents(documents)));
  }

  static Manifests manifests(Cluster cluster, String... documents) {
    return KubernetesReader.readWorkloads(cluster, input(documents(documents)), "default");
  }

  /** Returns a pod named {@code p} with some spec fields, in flow style. */
  static String pod(String spec) {
    return "{kind: Pod, metadata: {name: p, labels: {app: web}}, spec: {" + spec + "}}";
  }

  static String podWithResources(String resources) {
    return pod("containers: [{name: c, resources: {" + resources + "}}]");
  }

  /** Returns a pod with one container, and some more spec fields. */
  static String podWith(String spec) {
    return pod("containers: [{name: c}], " + spec);
  }

  static PodSpec admitted(Cluster cluster, String... documents) {
    return manifests(cluster, documents).workloads().get(0).template().spec();
  }
}
