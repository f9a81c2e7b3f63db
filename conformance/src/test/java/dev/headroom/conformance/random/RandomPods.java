package dev.headroom.conformance.random;

import static dev.headroom.conformance.plane.Manifests.yaml;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Random pod manifests, as a user would type them. The API server rejects a few. */
final class RandomPods {
  private final Dice dice;
  private final RandomStorage storage;
  private final Set<String> held = new HashSet<>();
  private int started;

  RandomPods(Dice dice, RandomStorage storage) {
    this.dice = dice;
    this.storage = storage;
  }

  ObjectNode probe(String name) {
    return pod(name, false);
  }

  /**
   * Returns false for a resident that shares a host port or a claim with an earlier one. No kubelet
   * would run both, and the scheduler takes either's leaving to free it.
   */
  boolean holdsAlone(ObjectNode resident) {
    String node =
        resident.at("/spec/nodeName").asText(resident.at("/status/nominatedNodeName").asText());
    List<String> own = new ArrayList<>();
    resident.findValuesAsText("containerPort").forEach(port -> own.add(node + ":" + port));
    own.addAll(resident.findValuesAsText("claimName"));
    boolean alone = Collections.disjoint(held, own);
    held.addAll(alone ? own : List.of());
    return alone;
  }

  /** Returns a pod that is in the cluster: bound in any phase, or waiting for preemption. */
  ObjectNode resident(String name) {
    ObjectNode pod = pod(name, true);
    String node = dice.oneOf(dice.nodes());
    if (dice.on(Topic.NOMINATION, 0.5)) {
      if (dice.topic() == Topic.PREEMPTION) {
        // A pod that may preempt loses its nomination when it finds no victims.
        pod.withObjectProperty("spec").put("priorityClassName", "patient");
      }
      return pod.set("status", yaml("nominatedNodeName: %s", node));
    }
    pod.withObjectProperty("spec").put("nodeName", node);
    String phase = dice.chance(0.8) ? "Running" : dice.pick("Pending", "Succeeded", "Failed");
    pod.putObject("status").put("phase", phase);
    if (dice.topic() == Topic.PREEMPTION) {
      // No two start at once, which would leave their order to chance.
      Instant start = Instant.ofEpochSecond(1000L * dice.between(1, 1_000_000) + started++);
      pod.withObjectProperty("status").put("startTime", start.toString());
    }
    if (dice.on(Topic.RESOURCES, 0.5)) {
      resize(pod);
    }
    if (dice.chance(0.1)) {
      dice.add(pod.withObjectProperty("metadata"), "deletionTimestamp: '2030-01-01T00:00:00Z'");
    }
    return pod;
  }

  private void resize(ObjectNode pod) {
    ObjectNode status = pod.withObjectProperty("status");
    for (String field : List.of("container", "initContainer")) {
      for (JsonNode container : pod.get("spec").path(field + "s")) {
        ObjectNode state = yaml("name: %s", container.get("name"));
        dice.add(state, "", "allocatedResources: " + amounts());
        dice.add(
            state,
            "",
            "resources: {}",
            "resources: {requests: " + amounts() + "}",
            "resources: {requests: {cpu: 2}}");
        status.withArrayProperty(field + "Statuses").add(state);
      }
    }
    String condition = "conditions: [{type: PodResizePending, status: 'True', reason: %s}]";
    dice.add(status, "", condition.formatted("Deferred"), condition.formatted("Infeasible"));
  }

  private ObjectNode pod(String name, boolean resident) {
    String app = dice.oneOf(Dice.APPS);
    String namespace = dice.chance(0.4) ? "team-a" : dice.oneOf(Dice.NAMESPACES);
    ObjectNode pod =
        yaml("{apiVersion: v1, kind: Pod, metadata: {name: %s, namespace: %s}}", name, namespace);
    ObjectNode metadata = pod.withObjectProperty("metadata");
    dice.add(metadata.putObject("labels").put("app", app), "", "rev: '1'", "rev: '2'");
    if (dice.on(Topic.SCORING, 0.5)) {
      dice.add(
          metadata
              .putArray("ownerReferences")
              .addObject()
              .put("name", app)
              .put("uid", app)
              .put("controller", true),
          "apiVersion: apps/v1, kind: ReplicaSet",
          "apiVersion: apps/v1, kind: StatefulSet",
          "apiVersion: v1, kind: ReplicationController");
    }
    ObjectNode spec = pod.putObject("spec");
    addContainers(spec);
    if (dice.on(Topic.NOMINATION, 0.6)) {
      spec.put("priorityClassName", dice.pick("low", "usual", "high", "system-node-critical"));
    }
    if (dice.topic() == Topic.PREEMPTION) {
      spec.put(
          "priorityClassName",
          resident
              ? dice.pick("low", "low", "usual", "high")
              : dice.pick("usual", "high", "high", "system-node-critical"));
      if (!spec.has("resources")) {
        spec.withArrayProperty("containers")
            .add(
                yaml(
                    "{name: bulk, image: app, resources: {requests: {cpu: %s}}}",
                    resident ? dice.pick("250m", "500m", "1") : dice.pick("500m", "1", "1500m")));
      }
    }
    new RandomRules(dice, app).addTo(spec, resident);
    if (dice.on(Topic.VOLUMES, resident ? 0.6 : 1)) {
      spec.set("volumes", storage.volumes(namespace, resident));
    }
    return pod;
  }

  private void addContainers(ObjectNode spec) {
    ArrayNode containers = spec.putArray("containers").add(container("main"));
    if (dice.on(Topic.RESOURCES, 0.4)) {
      containers.add(container("second"));
    }
    if (dice.on(Topic.RESOURCES, 0.45) || dice.on(Topic.PORTS, 0.25)) {
      for (int i = dice.between(1, 3); i > 0; i--) {
        spec.withArrayProperty("initContainers")
            .add(dice.add(container("init" + i), "", "restartPolicy: Always"));
      }
    }
    if (dice.on(Topic.RESOURCES, 0.15) || dice.on(Topic.SELECTION, 0.15)) {
      spec.put("runtimeClassName", "sandbox");
    }
    if (dice.on(Topic.RESOURCES, 0.2)) {
      dice.add(
          spec.putObject("resources"),
          "requests: {cpu: 2}",
          "limits: {cpu: 2}",
          "requests: {cpu: 3, memory: 6Gi}",
          "limits: {cpu: 3, memory: 6Gi}",
          "requests: {memory: 3Gi}, limits: {cpu: 3}",
          "limits: {memory: 4Gi, hugepages-2Mi: 512Mi}");
    }
    if (dice.on(Topic.PORTS, 0.2)) {
      spec.put("hostNetwork", true);
    }
  }

  private ObjectNode amounts() {
    ObjectNode amounts = yaml("{}");
    dice.add(amounts, "", "cpu: 0", "cpu: 100m", "cpu: 0.3335", "cpu: 1", "cpu: 1.5");
    return dice.add(amounts, "", "memory: 64Mi", "memory: 1.5Gi", "memory: 2G", "memory: '1e9'");
  }

  private ObjectNode container(String name) {
    ObjectNode container = yaml("{name: %s, image: 'example/app:1'}", name);
    if (dice.topic() == Topic.SCORING) {
      container.put(
          "image",
          dice.pick(
              "example/app:1",
              "example/app:2",
              "example/app@sha256:0a",
              "example/tool",
              "registry:5000/small"));
    }
    ObjectNode resources = container.putObject("resources");
    if (dice.on(Topic.RESOURCES, 1)
        || dice.on(Topic.SCORING, 0.3)
        || dice.on(Topic.NOMINATION, 0.3)) {
      ObjectNode amounts = amounts();
      if (dice.chance(0.2)) {
        amounts.put("ephemeral-storage", dice.pick("5Gi", "30G"));
      }
      resources.set(dice.pick("requests", "requests", "limits"), amounts);
      if (dice.chance(0.2)) {
        dice.add(
            resources.withObjectProperty("limits"),
            "nvidia.com/gpu: 1",
            "nvidia.com/gpu: 2",
            "hugepages-2Mi: 256Mi");
      }
    } else {
      resources
          .putObject("requests")
          .put("cpu", dice.pick("100m", "0.25", "500m"))
          .put("memory", dice.pick("128Mi", "0.5Gi", "129e6"));
    }
    if (dice.on(Topic.PORTS, 0.7)) {
      int number = dice.pick(80, 443, 53);
      ObjectNode port = container.putArray("ports").addObject().put("containerPort", number);
      dice.add(port, "", "protocol: TCP", "protocol: UDP");
      if (dice.chance(0.75)) {
        dice.add(
            port.put("hostPort", number),
            "",
            "hostIP: 0.0.0.0",
            "hostIP: 127.0.0.2",
            "hostIP: 127.0.0.3");
      }
    }
    return container;
  }
}
