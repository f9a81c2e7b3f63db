package dev.headroom.cli;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Small inputs, in YAML's flow style. */
public final class Samples {
  /** A name that would run, steer or reorder if it were not kept as text. In YAML escapes. */
  public static final String HOSTILE = "<img src=x onerror=alert(1)></td>\\\"'\\e[2J\\n\\u202e";

  private Samples() {}

  public static String node(String name, String labels, String allocatable) {
    return """
        ---
        {apiVersion: v1, kind: Node, metadata: {name: "%s", labels: {%s}},
         status: {allocatable: {%s}, conditions: [{type: Ready, status: "True"}]}}
        """
        .formatted(name, labels, allocatable);
  }

  /** Returns a ReplicaSet's pod, which is pending if the node is empty. */
  public static String pod(String name, String node, String requests) {
    return """
        ---
        {apiVersion: v1, kind: Pod,
         metadata: {name: "%s", ownerReferences: [{kind: ReplicaSet, name: r, controller: true}]},
         spec: {nodeName: "%s", containers: [{name: c, resources: {requests: {%s}}}]}}
        """
        .formatted(name, node, requests);
  }

  public static String deployment(String name, long replicas, String requests) {
    return deployment(name, replicas, requests, "");
  }

  public static String deployment(String name, long replicas, String requests, String moreSpec) {
    return """
        ---
        {apiVersion: apps/v1, kind: Deployment, metadata: {name: "%s"},
         spec: {replicas: %d, template: {metadata: {labels: {app: new}},
           spec: {containers: [{name: c, resources: {requests: {%s}}}], %s}}}}
        """
        .formatted(name, replicas, requests, moreSpec);
  }

  public static String group(String name, String allocatable, String moreSpec) {
    return """
        ---
        {apiVersion: headroom.dev/v1alpha1, kind: NodeGroup, metadata: {name: "%s"},
         spec: {template: {status: {allocatable: {%s}}}, %s}}
        """
        .formatted(name, allocatable, moreSpec);
  }

  /** Writes documents to a new file in a folder. */
  public static Path file(Path folder, String... documents) {
    try {
      return Files.writeString(
          Files.createTempFile(folder, "input", ".yaml"), String.join("", documents));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
