package dev.headroom.kubernetes.internal.decode.gangs;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.LabelSelector;
import dev.headroom.core.Labels;
import dev.headroom.core.Owner;
import dev.headroom.core.Pod;
import dev.headroom.core.PodAffinityTerm;
import dev.headroom.core.Requirement;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The operators that label each group of their pods, and can give it a domain to itself. */
enum GroupOperator {
  JOB_SET("JobSet", "jobset.sigs.k8s.io/job-key", "alpha.jobset.sigs.k8s.io/exclusive-topology"),
  LEADER_WORKER_SET(
      "LeaderWorkerSet",
      "leaderworkerset.sigs.k8s.io/group-key",
      "leaderworkerset.sigs.k8s.io/exclusive-topology");

  private static final String PRIORITY = "jobset.sigs.k8s.io/priority";

  private final String kind;
  private final String label;
  private final String annotation;

  GroupOperator(String kind, String label, String annotation) {
    this.kind = kind;
    this.label = label;
    this.annotation = annotation;
  }

  static @Nullable GroupOperator of(Pod pod) {
    if (pod.labels().containsKey(JOB_SET.label)) {
      return JOB_SET;
    }
    return pod.labels().containsKey(LEADER_WORKER_SET.label) ? LEADER_WORKER_SET : null;
  }

  /** Returns the group of one of a cluster's pods. */
  Owner groupOf(Pod pod) {
    Labels labels = pod.labels();
    String name = labels.get("leaderworkerset.sigs.k8s.io/name");
    String index = labels.get("leaderworkerset.sigs.k8s.io/group-index");
    String readable =
        this == JOB_SET
            ? labels.get("batch.kubernetes.io/job-name")
            : name == null || index == null ? null : name + "-" + index;
    // A manifest of the same name asks for extra copies, so this is no kind that it could have.
    return new Owner(
        kind + " group", readable != null ? readable : requireNonNull(labels.get(label)));
  }

  /** Returns the label of which each group has a value to itself, or an empty string. */
  String topologyKey(Pod pod) {
    return pod.annotations().getOrDefault(annotation, "");
  }

  /**
   * Gives a template the labels and the anti-affinity that the operator's webhook would. All its
   * groups share one key, so that they need one term; {@link GangMember.Role#exclusive} keeps them
   * from each other. JobSets are exclusive across namespaces, but only within a priority.
   */
  Pod admit(Pod template) {
    String key = template.namespace() + "." + template.labels().get(label);
    String priority = String.valueOf(template.spec().priority());
    Pod.Builder pod = template.toBuilder().label(label, key);
    LabelSelector others =
        LabelSelector.of(List.of(Requirement.exists(label), Requirement.notIn(label, key)));
    if (this == JOB_SET) {
      pod.label(PRIORITY, priority);
      others = others.and(Requirement.in(PRIORITY, priority));
    }
    LabelSelector namespaces = this == JOB_SET ? LabelSelector.EVERYTHING : LabelSelector.NOTHING;
    PodAffinityTerm term =
        new PodAffinityTerm(others, topologyKey(template), List.of(), namespaces);
    return (term.topologyKey().isEmpty() ? pod : pod.editSpec(spec -> spec.awayFrom(term))).build();
  }
}
