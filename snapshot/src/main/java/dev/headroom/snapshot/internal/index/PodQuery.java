package dev.headroom.snapshot.internal.index;

import dev.headroom.core.ClusterObjects;
import dev.headroom.core.LabelSelector;
import dev.headroom.core.Labels;
import dev.headroom.core.Pod;
import dev.headroom.core.PodAffinityTerm;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A set of pods, as an affinity term or a spread constraint selects them.
 *
 * @param liveOnly whether terminating pods are left out
 * @param also a further query that the pods must match, or null
 */
public record PodQuery(
    LabelSelector selector,
    List<String> namespaces,
    LabelSelector namespaceSelector,
    boolean liveOnly,
    @Nullable PodQuery also) {
  /** The pods that a spread constraint counts. To the scheduler, an empty selector counts none. */
  public static PodQuery live(LabelSelector selector, String namespace) {
    LabelSelector counted = selector.requirements().isEmpty() ? LabelSelector.NOTHING : selector;
    return new PodQuery(counted, List.of(namespace), LabelSelector.NOTHING, true, null);
  }

  /** The pods that a term of a placed pod selects. */
  static PodQuery declared(PodAffinityTerm term, Pod owner) {
    boolean ownNamespace =
        term.namespaces().isEmpty() && term.namespaceSelector().equals(LabelSelector.NOTHING);
    return new PodQuery(
        term.selector(),
        ownNamespace ? List.of(owner.namespace()) : term.namespaces(),
        term.namespaceSelector(),
        false,
        null);
  }

  /**
   * The pods that a term of the pod being scheduled selects. The scheduler also tries this term's
   * namespace selector on an empty set of labels, so one that passes then selects all namespaces.
   */
  public static PodQuery incoming(PodAffinityTerm term, Pod owner) {
    return term.namespaceSelector().matches(Labels.NONE)
        ? new PodQuery(term.selector(), List.of(), LabelSelector.EVERYTHING, false, null)
        : declared(term, owner);
  }

  public PodQuery and(@Nullable PodQuery other) {
    return new PodQuery(selector, namespaces, namespaceSelector, liveOnly, other);
  }

  public boolean matches(Pod pod, ClusterObjects objects) {
    return selector.matches(pod.labels())
        && !(liveOnly && pod.status().terminating())
        && covers(pod.namespace(), objects)
        && (also == null || also.matches(pod, objects));
  }

  private boolean covers(String namespace, ClusterObjects objects) {
    return namespaces.contains(namespace)
        || namespaceSelector.matches(
            namespaceSelector.requirements().isEmpty()
                ? Labels.NONE
                : objects.namespaceLabels(namespace));
  }
}
