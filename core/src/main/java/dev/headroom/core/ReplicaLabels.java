package dev.headroom.core;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The labels whose values differ between the replicas of a StatefulSet or an indexed Job. A
 * workload's template has those of its first replica, and {@link Workload#pods} counts on from
 * there. Thread-safe.
 */
public final class ReplicaLabels {
  /** A StatefulSet's pod has its own name under this key. */
  public static final String POD_NAME = "statefulset.kubernetes.io/pod-name";

  /** A StatefulSet's pod has its ordinal under this key. */
  public static final String POD_INDEX = "apps.kubernetes.io/pod-index";

  /** An indexed Job's pod has its index under this key. */
  public static final String COMPLETION_INDEX = "batch.kubernetes.io/job-completion-index";

  /** All three keys. */
  public static final Set<String> KEYS = Set.of(POD_NAME, POD_INDEX, COMPLETION_INDEX);

  private static final Pattern INDEX = Pattern.compile("[0-9]{1,18}");

  /**
   * Those of a template's affinity terms into which {@code matchLabelKeys} or {@code
   * mismatchLabelKeys} has merged one of these labels, so that each replica has its own.
   */
  public record Terms(Set<PodAffinityTerm> terms) implements PodTrait {
    /** Copies the set. */
    public Terms {
      terms = Set.copyOf(terms);
    }
  }

  private ReplicaLabels() {}

  /** Returns whether copies of a pod differ in these labels. O(labels). */
  public static boolean areOn(Pod template) {
    return index(template) >= 0;
  }

  /** Returns a pod's index, or -1 if its controller gives none. */
  static long index(Pod pod) {
    String key = indexKey(pod);
    String index = key == null ? null : pod.labels().get(key);
    return index != null && INDEX.matcher(index).matches() ? Long.parseLong(index) : -1;
  }

  private static @Nullable String indexKey(Pod pod) {
    Owner controller = pod.controller();
    return switch (controller == null ? "" : controller.kind()) {
      case "StatefulSet" -> POD_INDEX;
      case "Job" -> COMPLETION_INDEX;
      default -> null;
    };
  }

  /** Returns the replica with an index, of a template that has one. */
  static Pod replica(Pod template, long index) {
    Labels labels =
        template.labels().with(requireNonNull(indexKey(template)), Long.toString(index));
    if (labels.containsKey(POD_NAME)) {
      labels = labels.with(POD_NAME, requireNonNull(template.controller()).name() + "-" + index);
    }
    return template.toBuilder()
        .name(template.name() + "-" + index)
        .labels(labels)
        .spec(merged(template.spec(), labels))
        .build();
  }

  private static PodSpec merged(PodSpec spec, Labels labels) {
    Terms own = spec.trait(Terms.class);
    if (own == null) {
      return spec;
    }
    Function<PodAffinityTerm, PodAffinityTerm> merge =
        term -> own.terms().contains(term) ? merged(term, labels) : term;
    return spec.toBuilder()
        .podAffinity(spec.podAffinity().stream().map(merge).toList())
        .podAntiAffinity(spec.podAntiAffinity().stream().map(merge).toList())
        .preferredPods(
            spec.preferredPods().stream()
                .map(each -> new Weighted<>(each.weight(), merge.apply(each.term())))
                .toList())
        .trait(new Terms(own.terms().stream().map(merge).collect(Collectors.toSet())))
        .build();
  }

  private static PodAffinityTerm merged(PodAffinityTerm term, Labels labels) {
    List<Requirement> all = new ArrayList<>();
    for (Requirement each : term.selector().requirements()) {
      String value = KEYS.contains(each.key()) ? labels.get(each.key()) : null;
      all.add(
          value == null || each.values().isEmpty()
              ? each
              : new Requirement(each.key(), each.operator(), List.of(value)));
    }
    return new PodAffinityTerm(
        LabelSelector.of(all), term.topologyKey(), term.namespaces(), term.namespaceSelector());
  }
}
