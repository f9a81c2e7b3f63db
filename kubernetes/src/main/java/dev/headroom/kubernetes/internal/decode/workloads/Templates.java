package dev.headroom.kubernetes.internal.decode.workloads;

import dev.headroom.core.ClusterObjects;
import dev.headroom.core.Controller;
import dev.headroom.core.LabelSelector;
import dev.headroom.core.Labels;
import dev.headroom.core.Owner;
import dev.headroom.core.Pod;
import dev.headroom.core.PodAffinityTerm;
import dev.headroom.core.PodSpec;
import dev.headroom.core.PodVolume;
import dev.headroom.core.ReplicaLabels;
import dev.headroom.core.Revision;
import dev.headroom.core.Taint;
import dev.headroom.core.Toleration;
import dev.headroom.core.Workload;
import dev.headroom.kubernetes.internal.decode.Kind;
import dev.headroom.kubernetes.internal.decode.pods.Images;
import dev.headroom.kubernetes.internal.decode.pods.PodSpecs;
import dev.headroom.kubernetes.internal.decode.pods.Pods;
import dev.headroom.kubernetes.internal.decode.pods.PortChecks;
import dev.headroom.kubernetes.internal.decode.pods.ResourceChecks;
import dev.headroom.kubernetes.internal.decode.policy.Admission;
import dev.headroom.kubernetes.internal.decode.storage.Storage;
import dev.headroom.kubernetes.internal.syntax.Value;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Makes the pod that a controller would make from its template, and admits it. */
public final class Templates {
  public static final String METADATA = "metadata?{labels annotations}";
  public static final String TEMPLATE = "template?{" + METADATA + " " + PodSpecs.FIELDS + "}";

  static final String ROLLOUT_HASH = "rollouts-pod-template-hash";

  private static final String NODE_TAINTS = "node.kubernetes.io/";

  private final ClusterObjects objects;

  public Templates(ClusterObjects objects) {
    this.objects = objects;
  }

  /**
   * Returns a workload's pod, under the workload's name.
   *
   * @param object the workload
   * @param template the part of it that has a pod's {@code metadata} and {@code spec}
   */
  public Pod pod(Value object, Value template) {
    return pod(object, template, revisionHash(object, template));
  }

  /** Likewise, as a given revision. */
  public Pod pod(Value object, Value template, String hash) {
    String kind = object.get("kind").text();
    String name = name(object);
    Value spec = template.get("spec");
    if (spec.required().get("containers").required().list().isEmpty()) {
      throw spec.get("containers").error("must list at least one container");
    }
    ResourceChecks.check(spec);
    PortChecks.check(spec);
    if (!Kind.isCustom(object)) { // An operator may merge containers by name.
      checkContainerNames(spec);
    }

    Labels labels =
        withFirstIndex(
            withControllerLabels(template.get("metadata").get("labels").labels(), kind, name, hash),
            object,
            kind,
            name);
    String defaultClass = Storage.defaultClass(objects);
    PodSpec.Builder written = PodSpecs.decode(spec, labels, defaultClass).toBuilder();
    if (kind.equals("DaemonSet")) {
      addDaemonTolerations(spec.get("hostNetwork").bool(), written);
    }
    addClaimTemplates(object.get("spec").get("volumeClaimTemplates"), defaultClass, written);
    String namespace = object.namespace();
    String runtimeClass = spec.get("runtimeClassName").text();
    Admission admission = new Admission(objects, object::unsimulated);
    return Pod.builder(name)
        .namespace(namespace)
        .labels(labels)
        .annotations(template.get("metadata").get("annotations").labels())
        .controller(controller(object, kind, name, hash))
        .nodeName(spec.get("nodeName").text())
        .images(Images.of(spec))
        .spec(
            spec.intern(
                spec.check(() -> admission.admit(written.build(), namespace, runtimeClass))))
        .build();
  }

  public static String name(Value object) {
    String prefix = object.get("metadata").get("generateName").text();
    return prefix.isEmpty() || object.get("metadata").has("name")
        ? object.name()
        : prefix + "xxxxx";
  }

  /**
   * A Deployment that was exported from the cluster joins its running revision. Any other template
   * is a new revision, with a hash that no running pod has.
   */
  private String revisionHash(Value object, Value template) {
    String name = name(object);
    long revision = Controllers.revision(object);
    for (Revision each :
        revision == 0 ? List.<Revision>of() : objects.list(Revision.class, object.namespace())) {
      if (each.deployment().equals(name) && each.number() == revision) {
        return each.name().substring(each.name().lastIndexOf('-') + 1);
      }
    }
    return Integer.toHexString(31 * template.fingerprint() + name.hashCode());
  }

  private static Labels withControllerLabels(Labels own, String kind, String name, String hash) {
    return switch (kind) {
      case "Deployment" -> own.with(Controller.TEMPLATE_HASH, hash);
      case "Rollout" -> own.with(ROLLOUT_HASH, hash);
      case "StatefulSet" -> own.with(Controller.REVISION_HASH, name + "-" + hash);
      case "DaemonSet" ->
          own.with(Controller.REVISION_HASH, hash).with("pod-template-generation", "1");
      case "Job", "CronJob" -> {
        Map<String, String> labels = new HashMap<>(own);
        for (String prefix : List.of("", "batch.kubernetes.io/")) {
          labels.putIfAbsent(prefix + "job-name", name);
          labels.putIfAbsent(prefix + "controller-uid", hash);
        }
        yield Labels.copyOf(labels);
      }
      default -> own;
    };
  }

  /** Adds the first replica's {@link ReplicaLabels}. */
  private static Labels withFirstIndex(Labels own, Value object, String kind, String name) {
    Value spec = object.get("spec");
    if (kind.equals("StatefulSet")) {
      int start = spec.get("ordinals").get("start").integer(0, 0, Integer.MAX_VALUE);
      return own.with(ReplicaLabels.POD_INDEX, Integer.toString(start))
          .with(ReplicaLabels.POD_NAME, name + "-" + start);
    }
    Value job = kind.equals("CronJob") ? spec.get("jobTemplate").get("spec") : spec;
    return job.get("completionMode").oneOf("", "NonIndexed", "Indexed").equals("Indexed")
        ? own.with(ReplicaLabels.COMPLETION_INDEX, "0")
        : own;
  }

  private static @Nullable Owner controller(Value object, String kind, String name, String hash) {
    return switch (kind) {
      case Workload.BARE_POD -> Pods.controller(object.get("metadata"));
      case "Deployment", "Rollout" -> new Owner("ReplicaSet", name + "-" + hash);
      case "CronJob" -> new Owner("Job", name);
      default -> new Owner(kind, name);
    };
  }

  /** Returns a DaemonSet's pod that also keeps away from its fellows, so that a node takes one. */
  public static Pod onePerNode(Pod daemon) {
    LabelSelector fellows =
        LabelSelector.of(daemon.labels().only(Controller.REVISION_HASH::equals));
    return daemon.toBuilder()
        .editSpec(spec -> spec.awayFrom(PodAffinityTerm.of(fellows, Labels.HOSTNAME)))
        .build();
  }

  private static void addDaemonTolerations(boolean hostNetwork, PodSpec.Builder into) {
    Set<Toleration> all = new LinkedHashSet<>(into.build().tolerations());
    for (String condition : List.of("not-ready", "unreachable")) {
      all.add(new Toleration(NODE_TAINTS + condition, null, Taint.Effect.NO_EXECUTE));
    }
    for (String condition :
        List.of("disk-pressure", "memory-pressure", "pid-pressure", "unschedulable")) {
      all.add(new Toleration(NODE_TAINTS + condition, null, Taint.Effect.NO_SCHEDULE));
    }
    if (hostNetwork) {
      all.add(new Toleration(NODE_TAINTS + "network-unavailable", null, Taint.Effect.NO_SCHEDULE));
    }
    into.tolerations(List.copyOf(all));
  }

  private static void addClaimTemplates(Value claims, String defaultClass, PodSpec.Builder into) {
    for (Value claim : claims.list()) {
      into.volume(
          new PodVolume.OwnClaim(claim.name(), Storage.claimSpec(claim, defaultClass), false));
    }
  }

  /** A claim template takes the place of a volume with its name. */
  public static void dropShadowedVolumes(Value spec) {
    Set<String> claimed = new HashSet<>(spec.get("volumeClaimTemplates").list(Value::name));
    spec.get("template")
        .get("spec")
        .get("volumes")
        .removeIf(volume -> claimed.contains(volume.get("name").text()));
  }

  private static void checkContainerNames(Value spec) {
    Set<String> names = new HashSet<>();
    for (String list : List.of("initContainers", "containers")) {
      for (Value container : spec.get(list).list()) {
        Value name = container.get("name");
        if (name.isPresent() && !names.add(name.text())) {
          name.unsimulated("the API server would refuse this: another container has this name");
        }
      }
    }
  }
}
