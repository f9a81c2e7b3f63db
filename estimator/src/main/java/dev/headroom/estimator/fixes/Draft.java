package dev.headroom.estimator.fixes;

import dev.headroom.core.Pod;
import dev.headroom.core.PodSpec;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Steps towards a fix, not yet proved.
 *
 * @param pod as the steps leave it
 * @param weight how much the steps ask of a user, by which fixes are ordered
 */
record Draft(Pod pod, List<Fix.Step> steps, double weight) {
  /** For a request that is cut to nothing; less for less. */
  static final double CUT = 4;

  /** For each pod that moves. */
  static final double MOVE = 0.5;

  static final double SKEW = 1;
  static final double TOLERATION = 1.5;
  static final double UNCORDON = 1.75;
  static final double DROPPED_RULE = 2;
  static final double NEW_NODE = 2.5;
  static final double PRIORITY = 3;

  static Draft of(Pod pod) {
    return new Draft(pod, List.of(), 0);
  }

  /** Returns the one step that changes a pod's spec. */
  static Draft editing(Pod pod, Consumer<PodSpec.Builder> change, Fix.Step step, double weight) {
    return new Draft(pod.toBuilder().editSpec(change).build(), List.of(step), weight);
  }

  /** Adds steps that start from this one's pod. */
  Draft then(Draft more) {
    return new Draft(
        more.pod,
        Stream.concat(steps.stream(), more.steps.stream()).toList(),
        weight + more.weight);
  }

  /** Adds a step that leaves the pod alone. */
  Draft then(Fix.Kind kind, String description, double itsWeight) {
    return then(new Draft(pod, List.of(new Fix.Step(kind, description, List.of())), itsWeight));
  }

  boolean uncordons() {
    return kinds().contains(Fix.Kind.UNCORDON);
  }

  Set<Fix.Kind> kinds() {
    Set<Fix.Kind> kinds = EnumSet.noneOf(Fix.Kind.class);
    steps.forEach(step -> kinds.add(step.kind()));
    return kinds;
  }
}
