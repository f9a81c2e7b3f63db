package dev.headroom.kubernetes.internal.encode;

import dev.headroom.core.Container;
import dev.headroom.core.GangMember;
import dev.headroom.core.HostPort;
import dev.headroom.core.Image;
import dev.headroom.core.Pod;
import dev.headroom.core.PodAffinityTerm;
import dev.headroom.core.PodResourceClaims;
import dev.headroom.core.PodSpec;
import dev.headroom.core.PodVolume;
import dev.headroom.core.QueueQuota;
import dev.headroom.core.RequiredFeatures;
import dev.headroom.core.Resources;
import dev.headroom.core.SpreadConstraint;
import dev.headroom.core.Toleration;
import dev.headroom.core.Weighted;
import dev.headroom.kubernetes.internal.decode.pods.Affinities;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Writes a pod as the API server would store it, with the fields that a dump keeps. */
public final class PodEncoder {
  private PodEncoder() {}

  /** Returns a pod that runs on a node or, if its name is empty, waits for one. */
  public static Map<String, Object> pod(Pod pod, String node) {
    return Json.object(
        "v1",
        "Pod",
        Json.of(
            "name", pod.name(),
            "namespace", pod.namespace(),
            "labels", pod.labels(),
            "annotations", pod.annotations(),
            "ownerReferences", Json.controlledBy(pod.controller())),
        "spec",
        spec(pod, node),
        "status",
        Json.of("phase", node.isEmpty() ? "Pending" : "Running"));
  }

  /** Returns what of a pod is not written. */
  public static List<String> omitted(Pod pod) {
    PodSpec spec = pod.spec();
    Map<String, Boolean> has = new TreeMap<>();
    has.put("device claims", spec.trait(PodResourceClaims.class) != null);
    has.put("gangs", GangMember.of(pod) != null);
    has.put("queues", spec.trait(QueueQuota.class) != null);
    has.put("required node features", spec.trait(RequiredFeatures.class) != null);
    has.put("inline disks", spec.volumes().stream().anyMatch(PodVolume.Disk.class::isInstance));
    return has.keySet().stream().filter(has::get).toList();
  }

  private static Map<String, Object> spec(Pod pod, String node) {
    PodSpec spec = pod.spec();
    Iterator<Long> images = pod.images().containers().iterator();
    List<Object> starting = containers(spec.initContainers(), "init-", images, List.of());
    List<Container> main =
        spec.containers().isEmpty() ? List.of(Container.of(Resources.NONE)) : spec.containers();
    return Json.of(
        "nodeName", node,
        "initContainers", starting,
        "containers", containers(main, "main-", images, spec.hostPorts()),
        "resources", resources(spec.podRequests(), spec.podLimits()),
        "overhead", Json.amounts(spec.overhead()),
        "priority", spec.priority(),
        "priorityClassName", spec.priorityClassName(),
        "preemptionPolicy", spec.preempts() ? "" : "Never",
        "schedulerName", spec.schedulerName(),
        "activeDeadlineSeconds", spec.hasDeadline() ? Integer.MAX_VALUE : null,
        "schedulingGates",
            spec.unsimulated().contains("scheduling gates")
                ? List.of(Json.of("name", "gate"))
                : null,
        "nodeSelector", spec.nodeSelector(),
        "tolerations", Json.each(spec.tolerations(), PodEncoder::toleration),
        "affinity", affinity(spec),
        "topologySpreadConstraints", Json.each(spec.spreadConstraints(), PodEncoder::spread),
        "volumes", volumes(pod));
  }

  /** The model knows a pod's ports but not their containers, so the first gets them all. */
  private static List<Object> containers(
      List<Container> all, String prefix, Iterator<Long> images, List<HostPort> ports) {
    List<Object> written = new ArrayList<>();
    for (Container each : all) {
      written.add(
          Json.of(
              "name", prefix + written.size(),
              "image", images.hasNext() ? Image.format(images.next()) : "",
              "restartPolicy", each.sidecar() ? "Always" : "",
              "resources", resources(each.requests(), each.limits()),
              "ports", written.isEmpty() ? Json.each(ports, PodEncoder::port) : null));
    }
    return written;
  }

  private static Object port(HostPort port) {
    return Json.of(
        "containerPort",
        port.port(),
        "hostPort",
        port.port(),
        "hostIP",
        port.ip(),
        "protocol",
        port.protocol());
  }

  private static Object resources(Resources requests, Resources limits) {
    return Json.of("requests", Json.amounts(requests), "limits", Json.amounts(limits));
  }

  private static Object toleration(Toleration each) {
    return Json.of(
        "key", each.key(),
        "operator", each.value() == null ? "Exists" : Json.word(each.comparison()),
        "value", each.value(),
        "effect", Json.word(each.effect()));
  }

  private static Object affinity(PodSpec spec) {
    return Json.of(
        "nodeAffinity",
            Json.of(
                Affinities.REQUIRED,
                Json.nodes(spec.nodeAffinity()),
                Affinities.PREFERRED,
                Json.each(
                    spec.preferredNodes(),
                    each ->
                        Json.of(
                            "weight", each.weight(), "preference", Json.nodeTerm(each.term())))),
        "podAffinity", podRules(spec.podAffinity(), spec.preferredPods(), 1),
        "podAntiAffinity", podRules(spec.podAntiAffinity(), spec.preferredPods(), -1));
  }

  private static Object podRules(
      List<PodAffinityTerm> required, List<Weighted<PodAffinityTerm>> preferred, int sign) {
    return Json.of(
        Affinities.REQUIRED,
        Json.each(required, PodEncoder::podTerm),
        Affinities.PREFERRED,
        preferred.stream()
            .filter(each -> each.weight() * sign > 0)
            .map(
                each ->
                    Json.of(
                        "weight", each.weight() * sign, "podAffinityTerm", podTerm(each.term())))
            .toList());
  }

  private static Object podTerm(PodAffinityTerm term) {
    return Json.of(
        "topologyKey", term.topologyKey(),
        "labelSelector", Json.selector(term.selector()),
        "namespaces", term.namespaces(),
        "namespaceSelector", Json.selector(term.namespaceSelector()));
  }

  private static Object spread(SpreadConstraint rule) {
    return Json.of(
        "maxSkew",
        rule.maxSkew(),
        "topologyKey",
        rule.topologyKey(),
        "labelSelector",
        Json.selector(rule.selector()),
        "whenUnsatisfiable",
        rule.required() ? "DoNotSchedule" : "ScheduleAnyway",
        "minDomains",
        rule.minDomains() > 1 ? rule.minDomains() : null,
        "nodeAffinityPolicy",
        rule.honorsNodeAffinity() ? "" : "Ignore",
        "nodeTaintsPolicy",
        rule.honorsTaints() ? "Honor" : "",
        "matchLabelKeys",
        rule.matchLabelKeys());
  }

  private static List<Object> volumes(Pod pod) {
    List<Object> volumes = new ArrayList<>();
    for (PodVolume volume : pod.spec().volumes()) {
      if (volume instanceof PodVolume.OwnClaim own && own.ephemeral()) {
        Object template = Map.of("spec", ClaimEncoder.spec(own.template()));
        volumes.add(
            Json.of("name", own.name(), "ephemeral", Map.of("volumeClaimTemplate", template)));
      } else if (!(volume instanceof PodVolume.Disk)) {
        Object claim = Map.of("claimName", ClaimEncoder.nameOf(volume, pod));
        volumes.add(Json.of("name", "claim-" + volumes.size(), "persistentVolumeClaim", claim));
      }
    }
    pod.spec()
        .localVolumes()
        .forEach(name -> volumes.add(Json.of("name", name, "emptyDir", Map.of("medium", ""))));
    return volumes;
  }
}
