package dev.headroom.kubernetes.internal.collect;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.Cluster;
import dev.headroom.core.ClusterObjects;
import dev.headroom.core.Container;
import dev.headroom.core.Controller;
import dev.headroom.core.DaemonSet;
import dev.headroom.core.LabelSelector;
import dev.headroom.core.Labels;
import dev.headroom.core.Node;
import dev.headroom.core.Owner;
import dev.headroom.core.Pod;
import dev.headroom.core.PodSelection;
import dev.headroom.core.PodSpec;
import dev.headroom.core.ReplicaLabels;
import dev.headroom.core.Requirement;
import dev.headroom.core.Taint;
import dev.headroom.core.Workload;
import dev.headroom.kubernetes.internal.decode.Kind;
import dev.headroom.kubernetes.internal.decode.SelectorDecoder;
import dev.headroom.kubernetes.internal.decode.policy.ExtendedResourceToleration;
import dev.headroom.kubernetes.internal.decode.policy.LimitRange;
import dev.headroom.kubernetes.internal.decode.policy.NamespacePolicy;
import dev.headroom.kubernetes.internal.decode.policy.PodSecurity;
import dev.headroom.kubernetes.internal.decode.policy.SidecarInjector;
import dev.headroom.kubernetes.internal.decode.storage.NewClaims;
import dev.headroom.kubernetes.internal.decode.storage.SharedClaims;
import dev.headroom.kubernetes.internal.decode.workloads.RunningPods;
import dev.headroom.kubernetes.internal.decode.workloads.Templates;
import dev.headroom.kubernetes.internal.syntax.Fields;
import dev.headroom.kubernetes.internal.syntax.Value;
import dev.headroom.kubernetes.internal.syntax.Values;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Turns manifests with one template and one count into workloads, as a cluster would take them. */
final class WorkloadAdmission {
  private static final String OS = "kubernetes.io/os";

  private final Cluster cluster;
  private final ClusterObjects known;
  private final ClusterObjects.Builder objects;
  private final Templates templates;
  private final Set<String> names = new HashSet<>();
  private final Set<Taint> taints = new HashSet<>();
  private final @Nullable Node hostless;
  private final RunningPods running;
  private final boolean replaces;
  private final Set<String> namespaces = new HashSet<>();

  /**
   * Starts from the objects that a builder has now.
   *
   * @param objects is given those that the workloads bring
   * @param replaces whether they replace the running workloads of their names
   */
  WorkloadAdmission(
      Cluster cluster, ClusterObjects.Builder objects, RunningPods running, boolean replaces) {
    this.running = running;
    this.replaces = replaces;
    this.cluster = cluster;
    this.known = objects.build();
    this.objects = objects;
    this.templates = new Templates(known);
    cluster.nodes().forEach(node -> taints.addAll(node.taints()));
    this.hostless =
        cluster.nodes().stream()
            .filter(node -> !node.labels().containsKey(Labels.HOSTNAME))
            .findFirst()
            .orElse(null);
  }

  /**
   * Admits a manifest.
   *
   * @param read the fields that its pods are made from
   */
  Workload admit(Value whole, Fields read) {
    Value manifest = Values.pruned(whole, read);
    Workload workload = workload(manifest);
    Pod pod = workload.template();
    PodSecurity.check(manifest, template(whole), known);
    checkSystem(pod, template(whole).get("spec").get("os").get("name"));
    if (!names.add(workload.kind() + " " + workload.id())) {
      manifest.warn("is given twice, and counts twice");
    }
    NewClaims.of(pod, known)
        .forEach(
            claim -> {
              NewClaims.check(claim, known, manifest);
              LimitRange.checkClaim(claim, pod.namespace(), known, manifest::unsimulated);
            });
    SharedClaims.warnings(workload, known).forEach(manifest::unsimulated);
    if (namespaces.add(pod.namespace())
        && known
            .find(NamespacePolicy.class, pod.namespace())
            .filter(policy -> policy.isBeliedBy(running.pods(pod.namespace())))
            .isPresent()) {
      manifest.unsimulated(
          ("is given the node selector and tolerations that namespace " + pod.namespace())
              + " is annotated with, but no running pod there shows that this cluster does so");
    }
    ExtendedResourceToleration.hint(pod.spec(), taints).ifPresent(manifest::warn);
    if (hostless != null && keepsApartByHost(pod.spec())) {
      manifest.warn(
          "keeps its pods apart by host, but node "
              + hostless.name()
              + " lacks the label "
              + Labels.HOSTNAME
              + ", which every kubelet sets");
    }
    return workload;
  }

  /** The scheduler does not read a pod's {@code os}, but the kubelet does. */
  private void checkSystem(Pod pod, Value system) {
    String name = system.text();
    if (name.isEmpty()) {
      return;
    }
    cluster.nodes().stream()
        .filter(node -> !node.labels().getOrDefault(OS, name).equals(name))
        .filter(node -> pod.spec().selects(node) && node.isToleratedBy(pod.spec().tolerations()))
        .findFirst()
        .ifPresent(
            node ->
                system.unsimulated(
                    ("does not keep the pod off node " + node.name() + ", whose kubelet would")
                        + (" reject it; select nodes with " + OS + "=" + name)));
  }

  private static boolean keepsApartByHost(PodSpec spec) {
    return spec.podAntiAffinity().stream()
        .anyMatch(term -> term.topologyKey().equals(Labels.HOSTNAME));
  }

  private Workload workload(Value object) {
    String kind = object.get("kind").text();
    if (kind.equals(Workload.BARE_POD)) {
      Pod pod = pod(object, object);
      if (!pod.nodeName().isEmpty() && object.get("status").has("phase")) {
        object
            .get("spec")
            .get("nodeName")
            .warn("ties every copy to this node; remove it to ask about all nodes");
      }
      return new Workload(kind, pod, 1);
    }
    Value spec = controllerSpec(object);
    Templates.dropShadowedVolumes(spec);
    Pod pod = pod(object, spec.get("template").required());
    // Volcano's Job only shares the name, while Kruise's DaemonSet is one.
    return switch (Kind.isCustom(object) && kind.endsWith("Job") ? "" : kind) {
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

  private static Value controllerSpec(Value object) {
    Value spec = object.get("spec");
    return object.get("kind").text().equals("CronJob") && !Kind.isCustom(object)
        ? spec.get("jobTemplate").get("spec")
        : spec;
  }

  private static Value template(Value object) {
    return object.get("kind").text().equals(Workload.BARE_POD)
        ? object
        : controllerSpec(object).get("template");
  }

  private Pod pod(Value object, Value template) {
    Pod pod = templates.pod(object, template);
    SidecarInjector.warnings(pod, template.get("spec"), known)
        .filter(warning -> !inheritsSidecars(pod, object.get("kind").text()))
        .forEach(object::unsimulated);
    return pod;
  }

  /**
   * A rollout gives new pods the containers that the running ones have beyond their template, but
   * learns them only from pods with that template's images.
   */
  private boolean inheritsSidecars(Pod pod, String kind) {
    Owner id = new Owner(kind, pod.name());
    List<Pod> pods = running.pods(pod.namespace(), id);
    return replaces
        && Controller.find(known, pod.namespace(), id)
            .map(Controller::template)
            .filter(former -> pods.stream().allMatch(each -> lasting(each) > lasting(former)))
            .map(former -> former.images().containers())
            .filter(
                images ->
                    pods.stream().anyMatch(each -> each.images().containers().containsAll(images)))
            .isPresent();
  }

  private static long lasting(Pod pod) {
    return pod.spec().containers().size()
        + pod.spec().initContainers().stream().filter(Container::sidecar).count();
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
      selector = LabelSelector.of(pod.labels().only(key -> !ReplicaLabels.KEYS.contains(key)));
    }
    if (!selector.matches(pod.labels())) {
      written.unsimulated(
          "the API server would refuse this: it does not match the template's labels");
    }
    String hash = pod.labels().get("pod-template-hash");
    if (hash != null) {
      selector = selector.and(Requirement.in("pod-template-hash", hash));
    }
    objects.add(new PodSelection(pod.namespace(), owner, selector));
  }
}
