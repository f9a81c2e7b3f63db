package dev.headroom.predicates.internal.plugins.spread;

import dev.headroom.core.ClusterObjects;
import dev.headroom.core.LabelSelector;
import dev.headroom.core.Labels;
import dev.headroom.core.Pod;
import dev.headroom.core.PodSelection;
import dev.headroom.core.Requirement;
import dev.headroom.core.SpreadConstraint;
import java.util.ArrayList;
import java.util.List;

/**
 * The spread constraints of pods that have none of their own.
 *
 * @param system whether they are the scheduler's own, which also score nodes that lack a key
 */
public record DefaultConstraints(List<SpreadConstraint> constraints, boolean system) {
  public static final DefaultConstraints SYSTEM =
      new DefaultConstraints(List.of(soft(3, Labels.HOSTNAME), soft(5, Labels.ZONE)), true);

  private static final String SERVICE = "Service";

  private static SpreadConstraint soft(int maxSkew, String key) {
    return new SpreadConstraint(
        maxSkew, key, LabelSelector.NOTHING, false, 1, true, false, List.of());
  }

  public boolean anyRequired() {
    return constraints.stream().anyMatch(SpreadConstraint::required);
  }

  /** Returns a pod's required or preferred constraints, be they its own or the defaults. */
  public List<SpreadConstraint> of(Pod pod, boolean required, ClusterObjects objects) {
    List<SpreadConstraint> own = pod.spec().spreadConstraints();
    List<SpreadConstraint> chosen = new ArrayList<>();
    for (SpreadConstraint constraint : own.isEmpty() ? constraints : own) {
      if (constraint.required() == required) {
        chosen.add(constraint);
      }
    }
    if (!own.isEmpty() || chosen.isEmpty()) {
      return chosen;
    }
    List<Requirement> siblings = siblingsOf(pod, objects);
    if (siblings.isEmpty()) {
      return List.of();
    }
    LabelSelector selector = LabelSelector.of(siblings);
    chosen.replaceAll(
        each ->
            new SpreadConstraint(
                each.maxSkew(),
                each.topologyKey(),
                selector,
                required,
                each.minDomains(),
                each.honorsNodeAffinity(),
                each.honorsTaints(),
                List.of()));
    return chosen;
  }

  /** Returns all that the pod's Services and its controller select by. */
  private static List<Requirement> siblingsOf(Pod pod, ClusterObjects objects) {
    List<Requirement> requirements = new ArrayList<>();
    PodSelection own = null;
    for (PodSelection selection : objects.list(PodSelection.class, pod.namespace())) {
      if (!selection.owner().kind().equals(SERVICE)) {
        own = selection.owner().equals(pod.controller()) ? selection : own;
      } else if (selection.selector().matches(pod.labels())) {
        requirements.addAll(selection.selector().requirements());
      }
    }
    if (own != null) {
      for (Requirement each : own.selector().requirements()) {
        // The scheduler merges this kind's labels over the Services', where others' are added.
        if (own.owner().kind().equals("ReplicationController")) {
          requirements.removeIf(earlier -> earlier.key().equals(each.key()));
        }
        requirements.add(each);
      }
    }
    return requirements;
  }
}
