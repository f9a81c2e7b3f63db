package dev.headroom.kubernetes.internal.decode.pods;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.LabelSelector;
import dev.headroom.core.Labels;
import dev.headroom.core.NodeSelectorTerm;
import dev.headroom.core.PodAffinityTerm;
import dev.headroom.core.PodSpec;
import dev.headroom.core.ReplicaLabels;
import dev.headroom.core.Requirement;
import dev.headroom.core.SpreadConstraint;
import dev.headroom.core.Weighted;
import dev.headroom.kubernetes.internal.decode.SelectorDecoder;
import dev.headroom.kubernetes.internal.syntax.Value;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Decodes a pod's affinity and topology spread. */
public final class Affinities {
  public static final String REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution";
  public static final String PREFERRED = "preferredDuringSchedulingIgnoredDuringExecution";

  private static final String POD_TERM =
      "!{topologyKey namespaces matchLabelKeys mismatchLabelKeys"
          + (" labelSelector" + SelectorDecoder.LABELS)
          + (" namespaceSelector" + SelectorDecoder.LABELS + "}");
  private static final String POD_RULES =
      "!{" + REQUIRED + POD_TERM + " " + PREFERRED + "!{weight podAffinityTerm" + POD_TERM + "}}";

  /** The fields to put after the name of a node affinity. */
  static final String NODE_RULES =
      ("!{" + REQUIRED + SelectorDecoder.NODES)
          + (" " + PREFERRED + "!{weight preference" + SelectorDecoder.NODE_TERM + "}}");

  static final String FIELDS =
      ("affinity!{nodeAffinity" + NODE_RULES)
          + (" podAffinity" + POD_RULES + " podAntiAffinity" + POD_RULES + "}")
          + " topologySpreadConstraints!{maxSkew topologyKey whenUnsatisfiable minDomains"
          + " nodeAffinityPolicy nodeTaintsPolicy matchLabelKeys"
          + (" labelSelector" + SelectorDecoder.LABELS + "}");

  private Affinities() {}

  /**
   * Decodes the rules into a builder.
   *
   * @param toMerge the labels for the terms' label keys; none for a pod that the API server has
   *     stored, since it merged them then
   */
  static void decode(Value spec, Labels toMerge, PodSpec.Builder into) {
    for (Value constraint : spec.get("topologySpreadConstraints").list()) {
      into.spread(spread(constraint));
    }
    Value affinity = spec.get("affinity");
    if (!affinity.isPresent()) {
      return;
    }
    nodeRules(affinity.get("nodeAffinity"), into);
    List<Weighted<PodAffinityTerm>> preferred = new ArrayList<>();
    Set<PodAffinityTerm> perReplica = new HashSet<>();
    for (Value term : affinity.get("podAffinity").get(REQUIRED).list()) {
      into.near(term(term, toMerge, perReplica));
    }
    for (Value each : affinity.get("podAffinity").get(PREFERRED).list()) {
      preferred.add(
          new Weighted<>(weight(each), term(each.get("podAffinityTerm"), toMerge, perReplica)));
    }
    for (Value term : affinity.get("podAntiAffinity").get(REQUIRED).list()) {
      into.awayFrom(term(term, toMerge, perReplica));
    }
    for (Value each : affinity.get("podAntiAffinity").get(PREFERRED).list()) {
      preferred.add(
          new Weighted<>(-weight(each), term(each.get("podAffinityTerm"), toMerge, perReplica)));
    }
    into.preferredPods(preferred);
    if (!perReplica.isEmpty()) {
      into.trait(new ReplicaLabels.Terms(perReplica));
    }
  }

  public static void nodeRules(Value rules, PodSpec.Builder into) {
    List<Weighted<NodeSelectorTerm>> preferred = new ArrayList<>();
    for (Value each : rules.get(PREFERRED).list()) {
      preferred.add(new Weighted<>(weight(each), SelectorDecoder.nodeTerm(each.get("preference"))));
    }
    into.nodeAffinity(SelectorDecoder.nodes(rules.get(REQUIRED))).preferredNodes(preferred);
  }

  private static int weight(Value preference) {
    return preference.get("weight").required().integer(0, 1, 100);
  }

  private static PodAffinityTerm term(Value term, Labels toMerge, Set<PodAffinityTerm> perReplica) {
    boolean own = false;
    LabelSelector selector = SelectorDecoder.labels(term.required().get("labelSelector"));
    for (String key : labelKeys(term.get("matchLabelKeys"), toMerge)) {
      selector = selector.and(Requirement.in(key, requireNonNull(toMerge.get(key))));
      own |= ReplicaLabels.KEYS.contains(key);
    }
    for (String key : labelKeys(term.get("mismatchLabelKeys"), toMerge)) {
      selector = selector.and(Requirement.notIn(key, requireNonNull(toMerge.get(key))));
      own |= ReplicaLabels.KEYS.contains(key);
    }
    PodAffinityTerm merged =
        new PodAffinityTerm(
            selector,
            term.get("topologyKey").required().sharedText(),
            term.get("namespaces").texts(),
            SelectorDecoder.labels(term.get("namespaceSelector")));
    if (own && !selector.equals(LabelSelector.NOTHING)) {
      perReplica.add(merged);
    }
    return merged;
  }

  /** Keys that the pod has no label for are ignored. */
  private static Set<String> labelKeys(Value keys, Labels labels) {
    Set<String> present = new LinkedHashSet<>(keys.texts());
    present.removeIf(key -> !labels.containsKey(key));
    return present;
  }

  public static SpreadConstraint spread(Value rule) {
    return new SpreadConstraint(
        rule.get("maxSkew").required().integer(1, 1, Integer.MAX_VALUE),
        rule.get("topologyKey").required().sharedText(),
        SelectorDecoder.labels(rule.get("labelSelector")),
        !rule.get("whenUnsatisfiable")
            .oneOf("", "DoNotSchedule", "ScheduleAnyway")
            .equals("ScheduleAnyway"),
        rule.get("minDomains").integer(1, 1, Integer.MAX_VALUE),
        rule.get("nodeAffinityPolicy").oneOf("Honor", "Honor", "Ignore").equals("Honor"),
        rule.get("nodeTaintsPolicy").oneOf("Ignore", "Honor", "Ignore").equals("Honor"),
        rule.get("matchLabelKeys").texts());
  }
}
