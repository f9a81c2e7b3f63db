package dev.headroom.estimator.fixes;

import dev.headroom.core.ClusterObjects;
import dev.headroom.core.DeviceClass;
import dev.headroom.core.Labels;
import dev.headroom.core.Node;
import dev.headroom.core.NodeSelector;
import dev.headroom.core.NodeSelectorTerm;
import dev.headroom.core.PersistentVolume;
import dev.headroom.core.Pod;
import dev.headroom.core.PodResourceClaims;
import dev.headroom.core.PodSpec;
import dev.headroom.core.PodVolume;
import dev.headroom.core.QueueQuota;
import dev.headroom.core.Requirement;
import dev.headroom.core.ResourceClaim;
import dev.headroom.core.ResourceClaimTemplate;
import dev.headroom.core.Taint;
import dev.headroom.core.Toleration;
import dev.headroom.core.VolumeClaim;
import dev.headroom.estimator.fixes.Advice.Cause;
import dev.headroom.estimator.internal.Gpus;
import dev.headroom.estimator.internal.lifecycle.NodeLifecycle;
import dev.headroom.estimator.internal.lifecycle.PodLifecycle;
import dev.headroom.predicates.internal.contract.DeviceSupport;
import dev.headroom.snapshot.internal.index.Indexes;
import dev.headroom.snapshot.internal.index.PodClaims;
import dev.headroom.snapshot.internal.index.VolumeMatcher;
import dev.headroom.snapshot.internal.nodes.NodeState;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The particulars of refusals that are about the node itself: its taints, labels and place. */
final class NodeRules {
  private static final String AFFINITY = "affinity.nodeAffinity." + Phrases.REQUIRED;

  /** A pod's images would not run if these were relaxed. */
  private static final Pattern PLATFORM = Pattern.compile("(beta\\.)?kubernetes\\.io/(os|arch)");

  private NodeRules() {}

  static Hindrance cordon(Pod pod, Node node) {
    Draft uncordon =
        Draft.of(pod).then(Fix.Kind.UNCORDON, "uncordon " + node.name(), Draft.UNCORDON);
    return Hindrance.fixed(
        Cause.CORDON, "is cordoned", node.ready() ? List.of(uncordon) : List.of());
  }

  static Node uncordoned(Node node) {
    return node.toBuilder()
        .unschedulable(false)
        .taints(node.taints().stream().filter(each -> !each.equals(Taint.UNSCHEDULABLE)).toList())
        .build();
  }

  static List<Hindrance> taints(Pod pod, Node node) {
    List<Hindrance> all = new ArrayList<>();
    for (Taint taint : node.taints()) {
      boolean cordon = node.unschedulable() && taint.equals(Taint.UNSCHEDULABLE);
      if (taint.effect() != Taint.Effect.PREFER_NO_SCHEDULE
          && !taint.isToleratedBy(pod.spec().tolerations())) {
        // The other taints say that the node is unfit for work, or not meant for it.
        boolean reserves =
            !NodeLifecycle.isControlPlane(node)
                && !NodeLifecycle.isVirtual(node)
                && !PLATFORM.matcher(taint.key()).matches()
                && NodeLifecycle.asNew(node).taints().contains(taint);
        all.add(
            cordon
                ? cordon(pod, node)
                : Hindrance.fixed(
                    Cause.TAINT,
                    "has the taint " + Phrases.of(taint),
                    reserves ? List.of(tolerating(pod, taint, node)) : List.of()));
      }
    }
    return all;
  }

  private static Draft tolerating(Pod pod, Taint taint, Node node) {
    boolean bare = taint.value().isEmpty();
    String yaml =
        "{key: %s, %s, effect: %s}"
            .formatted(
                Phrases.quoted(taint.key()),
                bare ? "operator: Exists" : "value: " + Phrases.quoted(taint.value()),
                Phrases.effect(taint));
    boolean wastesGpus =
        !Gpus.in(node.allocatable()).isEmpty() && Gpus.in(pod.spec().requests()).isEmpty();
    return Draft.editing(
        pod,
        spec ->
            spec.tolerate(new Toleration(taint.key(), bare ? null : taint.value(), taint.effect())),
        new Fix.Step(
            Fix.Kind.TOLERATE,
            "tolerate " + Phrases.of(taint),
            List.of(new Fix.Edit("tolerations[+]", yaml))),
        Draft.TOLERATION * (wastesGpus ? 2 : 1));
  }

  static List<Hindrance> selectors(Pod pod, Node node) {
    List<Hindrance> all = new ArrayList<>();
    Labels selector = pod.spec().nodeSelector();
    selector.forEach(
        (key, value) -> {
          if (!value.equals(node.labels().get(key))) {
            Draft without =
                relaxing(
                    pod,
                    spec -> spec.nodeSelector(selector.only(other -> !other.equals(key))),
                    "remove " + key + "=" + value + " from the nodeSelector",
                    new Fix.Edit("nodeSelector[" + key + "]", null));
            all.add(mismatch(pod, node, Requirement.in(key, value), without));
          }
        });
    NodeSelector affinity = pod.spec().nodeAffinity();
    if (affinity != null && !affinity.matches(node)) {
      IntStream.range(0, affinity.terms().size())
          .mapToObj(index -> term(pod, node, affinity, index))
          .filter(each -> !each.isEmpty())
          .min(Comparator.comparingInt(List::size))
          .ifPresent(all::addAll);
    }
    return all;
  }

  /** The last condition comes first, so that removing it leaves the others' indexes as they are. */
  private static List<Hindrance> term(Pod pod, Node node, NodeSelector affinity, int index) {
    NodeSelectorTerm term = affinity.terms().get(index);
    List<Hindrance> all = new ArrayList<>();
    for (int i = term.labels().size() - 1; i >= 0; i--) {
      Requirement condition = term.labels().get(i);
      if (!condition.accepts(node.labels().get(condition.key()))) {
        all.add(mismatch(pod, node, condition, loosened(pod, node, affinity, index, i)));
      }
    }
    for (Requirement field : term.fields()) {
      if (!field.accepts(node.name())) {
        all.add(
            Hindrance.fixed(Cause.NODE_SELECTOR, "does not meet " + Phrases.of(field), List.of()));
      }
    }
    return all;
  }

  private static Draft loosened(Pod pod, Node node, NodeSelector affinity, int index, int at) {
    List<NodeSelectorTerm> terms = new ArrayList<>(affinity.terms());
    List<Requirement> conditions = new ArrayList<>(terms.get(index).labels());
    List<Requirement> fields = terms.get(index).fields();
    Requirement old = conditions.remove(at);
    String value = node.labels().get(old.key());
    String field = AFFINITY + ".nodeSelectorTerms[" + index + "].matchExpressions[" + at + "]";
    String text = "remove " + Phrases.of(old) + " from the node affinity";
    Fix.Edit edit = new Fix.Edit(field, null);
    if (old.operator() == Requirement.Operator.IN && value != null) {
      List<String> values = Stream.concat(old.values().stream(), Stream.of(value)).toList();
      conditions.add(at, new Requirement(old.key(), old.operator(), values));
      text = "allow " + Phrases.label(node, old.key()) + " in the node affinity";
      edit = new Fix.Edit(field + ".values[+]", Phrases.quoted(value));
    } else if (conditions.isEmpty() && fields.isEmpty()) {
      // A term without conditions would match no node.
      return relaxing(
          pod,
          spec -> spec.nodeAffinity(null),
          "remove the required node affinity",
          new Fix.Edit(AFFINITY, null));
    }
    terms.set(index, new NodeSelectorTerm(conditions, fields));
    return relaxing(pod, spec -> spec.nodeAffinity(new NodeSelector(terms)), text, edit);
  }

  static Draft relaxing(Pod pod, Consumer<PodSpec.Builder> change, String text, Fix.Edit edit) {
    return Draft.editing(
        pod, change, new Fix.Step(Fix.Kind.RELAX, text, List.of(edit)), Draft.DROPPED_RULE);
  }

  private static Hindrance mismatch(Pod pod, Node node, Requirement wanted, Draft remedy) {
    // A daemon belongs to its node, and a queue's flavor adds selectors that no manifest has.
    boolean stays =
        PLATFORM.matcher(wanted.key()).matches()
            || PodLifecycle.isDaemon(pod)
            || pod.spec().trait(QueueQuota.class) != null;
    return Hindrance.fixed(
        Cause.NODE_SELECTOR,
        "has " + Phrases.label(node, wanted.key()) + ", and the pod selects " + Phrases.of(wanted),
        stays ? List.of() : List.of(remedy));
  }

  /** Returns what the pod's claims ask for beside what a node has, or an empty string. */
  static String devices(Pod pod, NodeState node, Indexes cluster) {
    ClusterObjects objects = cluster.objects();
    PodResourceClaims claims = pod.spec().trait(PodResourceClaims.class);
    List<String> wanted = new ArrayList<>();
    for (PodResourceClaims.Entry entry :
        claims == null ? List.<PodResourceClaims.Entry>of() : claims.entries()) {
      objects
          .find(ResourceClaim.class, pod.namespace(), entry.claim())
          .map(ResourceClaim::spec)
          .or(
              () ->
                  objects
                      .find(ResourceClaimTemplate.class, pod.namespace(), entry.template())
                      .map(ResourceClaimTemplate::spec))
          .stream()
          .flatMap(claim -> claim.requests().stream())
          .forEach(
              request ->
                  wanted.add(
                      request.alternatives().stream()
                          .map(each -> Phrases.of(each) + stock(each.deviceClass(), node, cluster))
                          .collect(Collectors.joining(" or "))));
    }
    return String.join(", ", wanted);
  }

  private static String stock(String className, NodeState node, Indexes cluster) {
    DeviceSupport support = DeviceSupport.find();
    DeviceClass deviceClass = cluster.objects().find(DeviceClass.class, className).orElse(null);
    if (support == null || deviceClass == null) {
      return "";
    }
    DeviceSupport.Count count = support.counter(deviceClass, cluster).apply(node);
    return " (%s free of %s in the class)".formatted(count.all() - count.inUse(), count.all());
  }

  /** Names the bound volumes that are elsewhere. */
  static List<Hindrance> volumes(Pod pod, Node node, ClusterObjects objects) {
    List<Hindrance> all = new ArrayList<>();
    for (PodVolume used : pod.spec().volumes()) {
      VolumeClaim claim = PodClaims.of(pod, used, objects);
      PersistentVolume volume =
          claim == null
              ? null
              : objects.find(PersistentVolume.class, claim.volumeName()).orElse(null);
      Requirement place = volume == null ? null : unmetPlace(volume, node);
      if (claim != null && place != null) {
        String text =
            "has %s, and the volume of claim %s needs %s"
                .formatted(Phrases.label(node, place.key()), claim.name(), Phrases.of(place));
        all.add(Hindrance.fixed(Cause.VOLUME, text, List.of()));
      }
    }
    return all;
  }

  private static @Nullable Requirement unmetPlace(PersistentVolume volume, Node node) {
    List<Requirement> conditions = new ArrayList<>();
    NodeSelector affinity = volume.nodeAffinity();
    if (affinity != null && !VolumeMatcher.reaches(node, volume)) {
      affinity.terms().forEach(term -> conditions.addAll(term.labels()));
    }
    String zones = volume.labels().get(Labels.ZONE);
    if (zones != null && node.labels().containsKey(Labels.ZONE)) {
      conditions.add(Requirement.in(Labels.ZONE, zones.split("__", -1)));
    }
    return conditions.stream()
        .filter(each -> !each.accepts(node.labels().get(each.key())))
        .findFirst()
        .orElse(null);
  }
}
