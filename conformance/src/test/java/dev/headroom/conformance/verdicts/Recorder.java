package dev.headroom.conformance.verdicts;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.headroom.conformance.plane.ApiServer;
import dev.headroom.conformance.plane.ControlPlane;
import dev.headroom.conformance.plane.Manifests;
import dev.headroom.conformance.plane.Scheduler;
import dev.headroom.conformance.random.RandomManifests;
import dev.headroom.conformance.random.Topic;
import java.util.ArrayList;
import java.util.List;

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
