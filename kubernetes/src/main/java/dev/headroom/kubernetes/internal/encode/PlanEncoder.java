package dev.headroom.kubernetes.internal.encode;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.ClusterObjects;
import dev.headroom.core.Controller;
import dev.headroom.core.DaemonSet;
import dev.headroom.core.LabelSelector;
import dev.headroom.core.Node;
import dev.headroom.core.Owner;
import dev.headroom.core.Pod;
import dev.headroom.core.PodResourceClaims;
import dev.headroom.core.PodSelection;
import dev.headroom.core.Workload;
import dev.headroom.estimator.Placement;
import dev.headroom.estimator.Unplaced;
import dev.headroom.estimator.scaleup.NewNode;
import dev.headroom.estimator.scaleup.ScaleUpPlan;
import dev.headroom.estimator.scaleup.SetAsidePod;
import dev.headroom.estimator.scaleup.UpcomingNode;
import dev.headroom.kubernetes.Manifests;
import dev.headroom.kubernetes.internal.collect.Kinds;
import dev.headroom.kubernetes.internal.decode.Kind;
import dev.headroom.kubernetes.internal.syntax.DumpWriter;
import dev.headroom.kubernetes.internal.syntax.Value;
import dev.headroom.kubernetes.internal.syntax.Values;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Writes a cluster as a plan would leave it. The objects that were read pass through, changed only
 * where the plan changes them, and the new nodes and pods follow. Not thread-safe.
 */
public final class PlanEncoder {
  private final DumpWriter out;
  private final Manifests planned;
  private final ScaleUpPlan plan;
  private final Map<String, String> nodeOfPod = new HashMap<>();
  private final Map<String, Workload> workloads = new HashMap<>();
  private final Set<String> started = new HashSet<>();

  /** The kind, namespace and name of each object of the cluster. */
  private final Set<String> present = new HashSet<>();

  private final Set<String> omitted = new TreeSet<>();

  public PlanEncoder(DumpWriter out, Manifests planned, ScaleUpPlan plan) {
    this.out = out;
    this.planned = planned;
    this.plan = plan;
    plan.placements().forEach(each -> nodeOfPod.put(each.pod().id(), each.node()));
    plan.upcoming().forEach(each -> started.add(each.node().name()));
    planned.workloads().forEach(each -> workloads.put(each.kind() + " " + each.id(), each));
  }

  /** Writes an object of the cluster. */
  public void present(Kind kind, Value object) {
    present.add(key(kind, object));
    String node =
        kind.equals(Kinds.POD) ? nodeOfPod.get(object.namespace() + "/" + object.name()) : null;
    if (node != null) {
      object.remove("status");
      Value bound = Values.with(object, Values.text(object, node), "spec", "nodeName");
      out.add(Values.with(bound, Values.text(object, "Running"), "status", "phase"));
    } else if (!kind.equals(Kinds.NODE) || !started.contains(object.name())) {
      out.add(object);
    }
  }

  /** Writes an object of the manifests. Their pods are written from the plan. */
  public void applied(Kind kind, Value object) {
    if (kind.equals(Kinds.POD) || kind.equals(Kinds.NODE) || !object.get("metadata").has("name")) {
      return;
    }
    Workload workload = workloads.get(key(kind, object));
    // What runs already stays as it is: its copies here are extra, and its volumes stay bound.
    if (present.contains(key(kind, object))
        && (workload != null || kind.name().startsWith("PersistentVolume"))) {
      return;
    }
    Value written =
        Values.with(object, Values.text(object, object.namespace()), "metadata", "namespace");
    if (workload != null && !workload.template().isDaemon()) {
      written =
          Values.with(written, Values.text(object, "" + workload.replicas()), "spec", "replicas");
      String revision = workload.template().labels().get(Controller.REVISION_HASH);
      if (revision != null) {
        written = Values.with(written, Values.text(object, revision), "status", "updateRevision");
      }
      if (workload.kind().equals(Controller.DEPLOYMENT)) {
        out.add(replicaSet(workload));
      }
    }
    out.add(written);
  }

  private static String key(Kind kind, Value object) {
    return kind.name() + " " + object.namespace() + "/" + object.get("metadata").get("name").text();
  }

  private Object replicaSet(Workload deployment) {
    Pod pod = deployment.template();
    Owner set = requireNonNull(pod.controller());
    LabelSelector selector =
        planned
            .cluster()
            .objects()
            .find(PodSelection.class, pod.namespace(), set.kind() + "/" + set.name())
            .map(PodSelection::selector)
            .orElse(LabelSelector.of(pod.labels()));
    return Json.object(
        "apps/v1",
        set.kind(),
        Json.of(
            "name", set.name(),
            "namespace", pod.namespace(),
            "annotations", Map.of("deployment.kubernetes.io/revision", "1"),
            "ownerReferences", Json.controlledBy(new Owner(deployment.kind(), pod.name()))),
        "spec",
        Json.of("replicas", deployment.replicas(), "selector", Json.selector(selector)));
  }

  /** Writes what the plan adds, and returns warnings of what could not be written. */
  public List<String> finish() {
    ClusterObjects objects = planned.cluster().objects();
    Map<String, Node> nodes = new HashMap<>();
    planned.cluster().nodes().forEach(node -> nodes.put(node.name(), node));
    for (UpcomingNode coming : plan.upcoming()) {
      Stream<DaemonSet> sets =
          coming.registered() ? Stream.empty() : objects.list(DaemonSet.class).stream();
      addNode(
          coming.node(),
          sets.filter(set -> set.runsOn(coming.node())).map(DaemonSet::template).toList());
      nodes.put(coming.node().name(), coming.node());
    }
    for (NewNode added : plan.newNodes()) {
      addNode(added.node(), added.daemons());
      nodes.put(added.node().name(), added.node());
    }
    ClaimEncoder claims = new ClaimEncoder(objects, omitted::add);
    for (Placement each : plan.placements()) {
      addPod(each.pod(), each.node());
      claims.of(each.pod(), nodes.get(each.node())).forEach(out::add);
      if (each.pod().spec().trait(PodResourceClaims.class) != null) {
        omitted.add("device claims");
      }
    }
    Stream.concat(
            plan.unschedulable().stream().map(Unplaced::pod),
            plan.setAside().stream().map(SetAsidePod::pod))
        .forEach(
            pod -> {
              addPod(pod, "");
              claims.of(pod, null).forEach(out::add);
            });
    return omitted.stream().map(what -> "the saved plan leaves out its " + what).toList();
  }

  private void addPod(Pod pod, String node) {
    if (!present.contains("Pod " + pod.id())) {
      omitted.addAll(PodEncoder.omitted(pod));
      out.add(PodEncoder.pod(pod, node));
    }
  }

  private void addNode(Node node, List<Pod> daemons) {
    out.add(NodeEncoder.node(node.toBuilder().ready(true).build()));
    addDrivers(node);
    for (Pod daemon : daemons) {
      Owner set = daemon.controller();
      String name = daemon.isDaemon() && set != null ? set.name() : daemon.name();
      addPod(daemon.named(name + "-" + node.name()), node.name());
    }
  }

  private void addDrivers(Node node) {
    if (!node.resourceSlices().isEmpty()) {
      omitted.add("new nodes' devices");
    }
    Set<String> drivers = new TreeSet<>(node.csiDrivers());
    drivers.addAll(node.volumeLimits().keySet());
    if (!drivers.isEmpty()) {
      Object listed =
          Json.each(
              drivers,
              name ->
                  Json.of(
                      "name",
                      name,
                      "allocatable",
                      Json.of("count", node.volumeLimits().get(name))));
      out.add(
          Json.object(
              "storage.k8s.io/v1",
              "CSINode",
              Json.of("name", node.name()),
              "spec",
              Json.of("drivers", listed)));
    }
  }
}
