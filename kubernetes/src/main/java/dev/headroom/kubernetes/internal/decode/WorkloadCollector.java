package dev.headroom.kubernetes.internal.decode;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.Cluster;
import dev.headroom.core.ClusterObject;
import dev.headroom.core.ClusterObjects;
import dev.headroom.core.DaemonSet;
import dev.headroom.core.LabelSelector;
import dev.headroom.core.Labels;
import dev.headroom.core.Namespace;
import dev.headroom.core.Node;
import dev.headroom.core.Owner;
import dev.headroom.core.PersistentVolume;
import dev.headroom.core.Pod;
import dev.headroom.core.PodSelection;
import dev.headroom.core.PodSpec;
import dev.headroom.core.Requirement;
import dev.headroom.core.VolumeClaim;
import dev.headroom.core.Workload;
import dev.headroom.kubernetes.internal.syntax.Fields;
import dev.headroom.kubernetes.internal.syntax.ObjectSink;
import dev.headroom.kubernetes.internal.syntax.Spelling;
import dev.headroom.kubernetes.internal.syntax.Spool;
import dev.headroom.kubernetes.internal.syntax.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;

/**
 * Gathers manifests, and admits their workloads once the objects beside them have been read too.
 */
public final class WorkloadCollector implements ObjectSink, Decoded {

  private static final Fields CONTROLLER =
      withIdentity(
          "spec?{replicas parallelism completions selector "
              + (Templates.TEMPLATE + " volumeClaimTemplates{" + Storage.CLAIM_FIELDS + "}")
              + (" jobTemplate?{spec?{parallelism completions " + Templates.TEMPLATE + "}}}"));

  private static final Fields POD =
      withIdentity("metadata{" + Pods.OWNERS + "} status{phase} " + PodSpecs.FIELDS);

  /** For kinds such as Argo's Rollout or Knative's Service, with a template in the usual place. */
  private static final Fields CUSTOM =
      withIdentity(
          "spec{replicas selector volumeClaimTemplates{"
              + Storage.CLAIM_FIELDS
              + "} template{metadata{labels annotations} "
              + PodSpecs.FIELDS
              + "}}");

  private static final Set<String> BUILT_IN =
      Set.of(
          "Pod",
          "ReplicationController",
          "Deployment",
          "ReplicaSet",
          "StatefulSet",
          "DaemonSet",
          "Job",
          "CronJob");

  private final Cluster cluster;
  private final ClusterObjects.Builder objects;
  private final KindSink others = KindSink.decoding(Kinds.ALL, this);
  private final Spool manifests = new Spool();
  private final List<Value> claims = new ArrayList<>();
  private final List<Workload> workloads = new ArrayList<>();

  public WorkloadCollector(Cluster cluster) {
    this.cluster = cluster;
    this.objects = cluster.objects().toBuilder();
  }

  private static Fields withIdentity(String own) {
    return Fields.of(
        "apiVersion kind metadata{name generateName namespace} " + Templates.METADATA + " " + own);
  }

  @Override
  public Fields fields(String kind) {
    if (BUILT_IN.contains(kind)) {
      return kind.equals(Workload.BARE_POD) ? POD : CONTROLLER;
    }
    if (kind.equals(Controllers.SERVICE.name())) {
      // Its group may come later, and these fields serve both Knative's and the core kind.

      return CUSTOM;
    }
    return Objects.requireNonNullElse(others.fields(kind), CUSTOM);
  }

  @Override
  public Fields anyKind() {
    return others.anyKind();
  }

  @Override
  public void accept(String kind, Value object) {
    boolean builtIn = BUILT_IN.contains(kind) && !Kind.isCustom(object);
    String meant =
        builtIn || Kind.isCustom(object) ? null : Spelling.nearest(kind, new TreeSet<>(BUILT_IN));
    if (meant != null) {
      throw object.get("kind").error("unknown kind; did you mean " + meant + "?");
    }
    if (builtIn || hasTemplate(object)) {
      manifests.add(object);
    } else if (BUILT_IN.contains(kind)) {
      object.warn(
          "skipped: "
              + object.get("apiVersion").text()
              + " keeps its pods in a form that is not read");
    } else if (kind.equals(Storage.CLAIM.name()) && Storage.CLAIM.includes(object)) {
      claims.add(object);
    } else if (kind.equals(Kinds.NODE.name()) && Kinds.NODE.includes(object)) {
      object.warn("skipped: a node belongs to the cluster's state, not among the workloads");
    } else {
      others.accept(kind, object);
    }
  }

  @Override
  public void skipped(String kind, Value object) {
    others.skipped(kind, object);
  }

  private static boolean hasTemplate(Value object) {
    Value at = object;
    for (String field : List.of("spec", "template", "spec", "containers")) {
      if (!at.has(field)) {
        return false;
      }
      at = at.get(field);
    }
    return true;
  }

  @Override
  public void add(Node node) {
    throw new IllegalStateException("nodes are skipped before they are decoded");
  }

  @Override
  public void add(Pod pod) {
    throw new IllegalStateException("pods are admitted as workloads");
  }

  /** Applying a manifest unbinds no volume, and keeps the labels that a namespace has. */
  @Override
  public void add(ClusterObject object) {
    ClusterObject present =
        cluster.objects().find(object.getClass(), object.namespace(), object.name()).orElse(null);
    if (present instanceof Namespace old && object instanceof Namespace applied) {
      Map<String, String> labels = new HashMap<>(old.labels());
      labels.putAll(applied.labels());
      objects.add(new Namespace(old.name(), Labels.copyOf(labels)));
    } else if (!(present instanceof VolumeClaim || present instanceof PersistentVolume)) {
      objects.add(object);
    }
  }

  /**
   * Admits what has been read, and returns the cluster's objects with the manifests' among them.
   */
  public ClusterObjects admit() {
    ClusterObjects known = objects.build();
    String defaultClass = Storage.defaultClass(known);
    for (Value claim : claims) {
      add(NewClaims.applied(Storage.claim(claim, defaultClass)));
    }
    ClusterObjects withClaims = objects.build();
    Templates templates = new Templates(known);
    Set<String> names = new HashSet<>();
    Node hostless =
        cluster.nodes().stream()
            .filter(node -> !node.labels().containsKey(Labels.HOSTNAME))
            .findFirst()
            .orElse(null);
    manifests.drain(
        manifest -> {
          Workload workload = workload(manifest, templates);
          if (!names.add(workload.kind() + " " + workload.id())) {
            manifest.warn("is given twice, and counts twice");
          }
          NewClaims.warnOfGuesses(workload.template(), withClaims, manifest);
          if (hostless != null && keepsApartByHost(workload.template().spec())) {
            manifest.warn(
                "keeps its pods apart by host, but node "
                    + hostless.name()
                    + " lacks the label "
                    + Labels.HOSTNAME
                    + ", which every kubelet sets");
          }
          workloads.add(workload);
        });
    return Joins.complete(objects.build(), cluster.pods(), workloads);
  }

  private static boolean keepsApartByHost(PodSpec spec) {
    return spec.podAntiAffinity().stream()
        .anyMatch(term -> term.topologyKey().equals(Labels.HOSTNAME));
  }

  /** Returns the admitted workloads, in their order. */
  public List<Workload> workloads() {
    return workloads;
  }

  private Workload workload(Value object, Templates templates) {
    String kind = object.get("kind").text();
    if (kind.equals(Workload.BARE_POD)) {
      Pod pod = templates.pod(object, object);
      if (!pod.nodeName().isEmpty() && object.get("status").has("phase")) {
        object
            .get("spec")
            .get("nodeName")
            .warn("ties every copy to this node; remove it to ask about all nodes");
      }
      return new Workload(kind, pod, 1);
    }
    Value spec =
        kind.equals("CronJob")
            ? object.get("spec").get("jobTemplate").get("spec")
            : object.get("spec");
    Templates.dropShadowedVolumes(spec);
    Pod pod = templates.pod(object, spec.get("template").required());
    return switch (kind) {
      case "DaemonSet" -> daemons(pod);
      case "Job", "CronJob" ->
          new Workload(
              kind,
              pod,
              Math.min(
                  count(spec.get("parallelism"), 1),
                  count(spec.get("completions"), Integer.MAX_VALUE)));
      default -> {
        addSelection(pod, spec.get("selector"));
        yield new Workload(kind, pod, count(spec.get("replicas"), 1));
      }
    };
  }

  private static int count(Value count, int fallback) {
    return count.integer(fallback, 0, Integer.MAX_VALUE);
  }

  /** A DaemonSet asks for a pod on each node that it selects, and also loads every new node. */
  private Workload daemons(Pod pod) {
    Pod daemon = Templates.onePerNode(pod);
    DaemonSet set = new DaemonSet(daemon);
    objects.add(set);
    long nodes = cluster.nodes().stream().filter(set::runsOn).count();
    return new Workload("DaemonSet", daemon, (int) nodes);
  }

  /** The scheduler spreads a controller's pods by its selector. */
  private void addSelection(Pod pod, Value written) {
    Owner owner = requireNonNull(pod.controller());
    LabelSelector selector;
    if (owner.kind().equals("ReplicationController") && written.size() > 0) {
      selector = LabelSelector.of(written.labels());
    } else if (written.has("matchLabels") || written.has("matchExpressions")) {
      selector = SelectorDecoder.labels(written);
    } else {
      selector = LabelSelector.of(pod.labels());
    }
    String hash = pod.labels().get("pod-template-hash");
    if (hash != null) {
      selector = selector.and(Requirement.in("pod-template-hash", hash));
    }
    objects.add(new PodSelection(pod.namespace(), owner, selector));
  }
}
