package dev.headroom.conformance.verdicts;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.headroom.conformance.plane.ApiServer;
import dev.headroom.conformance.plane.ControlPlane;
import dev.headroom.conformance.plane.Kind;
import dev.headroom.conformance.plane.Manifests;
import dev.headroom.conformance.plane.Scheduler;
import dev.headroom.conformance.random.RandomManifests;
import dev.headroom.conformance.random.Topic;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Builds random clusters on a control plane, and records what its scheduler decides. */
final class Recorder {
  private static final int PROBES = 20;

  private final ControlPlane plane;
  private final ApiServer api;

  Recorder(ControlPlane plane) {
    this.plane = plane;
    this.api = plane.api();
    api.create(RandomManifests.NAMESPACES);
  }

  Recording record(long seed, Topic topic, ObjectNode profile) {
    RandomManifests manifests = new RandomManifests(seed, topic);
    manifests.install(api);
    ObjectNode cluster = api.everything();
    boolean nominations = cluster.findValue("nominatedNodeName") != null;
    List<ObjectNode> pods = manifests.probes(api, topic == Topic.SCORING ? 2 * PROBES : PROBES);
    List<ObjectNode> probes = new ArrayList<>();
    try (Scheduler scheduler = plane.startScheduler(profile)) {
      for (ObjectNode pod : pods) {
        probes.add(Manifests.JSON.<ObjectNode>valueToTree(scheduler.rule(pod)).set("pod", pod));
      }
      for (int i = 0; i < pods.size(); i++) {
        ObjectNode pod = pods.get(i);
        ObjectNode probe = probes.get(i);
        if (topic == Topic.SCORING) {
          recordChoice(scheduler, pod, probe);
        } else if (i % 3 == 0 && countIsUnique(pod.get("spec"), nominations)) {
          probe.put("replicas", scheduler.replicas(pod));
        }
      }
    }
    return new Recording(topic + " " + seed, cluster, profile, probes);
  }

  /**
   * Records the candidates for each pod that fits nowhere. The pod with the most then really
   * preempts, which shows the choice among them.
   */
  Recording recordPreemptions(long seed) {
    RandomManifests manifests = new RandomManifests(seed, Topic.PREEMPTION);
    manifests.install(api);
    ObjectNode cluster = api.everything();
    Map<String, String> ids = new HashMap<>();
    for (JsonNode pod : api.list(Kind.POD)) {
      ids.put(
          pod.at("/metadata/uid").asText(),
          pod.at("/metadata/namespace").asText() + "/" + Manifests.name(pod));
    }
    List<ObjectNode> probes = new ArrayList<>();
    try (Scheduler scheduler =
        plane.startScheduler(Manifests.yaml("{plugins: {postFilter: {}}}"))) {
      for (ObjectNode pod : manifests.probes(api, 2 * PROBES)) {
        ObjectNode probe = scheduler.candidates(pod).set("pod", pod);
        for (JsonNode each : probe.get("candidates")) {
          ArrayNode victims = ((ObjectNode) each).putArray("victims");
          each.get("Pods").forEach(victim -> victims.add(ids.get(victim.get("UID").asText())));
          ((ObjectNode) each).set("pdbViolations", each.get("NumPDBViolations"));
        }
        if (probe.get("feasibleNodes").isEmpty()) {
          probes.add(probe);
        }
      }
      probes.stream()
          .max(Comparator.comparingInt(probe -> probe.get("candidates").size()))
          .ifPresent(
              probe -> {
                ObjectNode refused = scheduler.schedule((ObjectNode) probe.get("pod"));
                String node = refused.at("/status/nominatedNodeName").asText();
                probe
                    .put("nominatedNode", node)
                    .set("victims", probe.get("candidates").path(node).get("victims"));
              });
    }
    return new Recording(Topic.PREEMPTION + " " + seed, cluster, null, probes);
  }

  private void recordChoice(Scheduler scheduler, ObjectNode pod, ObjectNode probe) {
    if (probe.get("feasibleNodes").size() > 1) {
      ObjectNode bound = scheduler.schedule(pod);
      probe.set("chosen", bound.at("/spec/nodeName"));
      probe.set("scores", Manifests.JSON.valueToTree(scheduler.scores(bound)));
      scheduler.delete(List.of(bound));
    }
  }

  /** Returns whether every order of placement ends with the same number of replicas. */
  private static boolean countIsUnique(JsonNode spec, boolean nominations) {
    int spread = spec.path("topologySpreadConstraints").size();
    int apart =
        spec.at("/affinity/podAntiAffinity/requiredDuringSchedulingIgnoredDuringExecution").size();
    return spread + apart <= 1
        && !(nominations && spread > 0)
        && !spec.path("affinity").has("podAffinity")
        && !spec.has("volumes");
  }
}
