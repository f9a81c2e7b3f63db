package dev.headroom.kubernetes.internal.decode.policy;

import dev.headroom.core.ClusterObject;
import dev.headroom.core.ClusterObjects;
import dev.headroom.kubernetes.internal.decode.Kind;
import dev.headroom.kubernetes.internal.decode.pods.PodSpecs;
import java.util.Comparator;
import java.util.Optional;

/** A name for a priority. */
public record PriorityClass(String name, int value, boolean globalDefault, boolean preempts)
    implements ClusterObject {
  public static final Kind KIND =
      Kind.of(
          "scheduling.k8s.io/v1",
          "PriorityClass",
          "priorityclasses",
          "value globalDefault preemptionPolicy",
          (object, into) ->
              into.add(
                  new PriorityClass(
                      object.name(),
                      object.get("value").integer(0),
                      object.get("globalDefault").bool(),
                      PodSpecs.preempts(object))));

  /** Finds a class, which may be one of the two that every cluster has. */
  public static Optional<PriorityClass> find(ClusterObjects objects, String name) {
    return switch (name) {
      case "system-cluster-critical" ->
          Optional.of(new PriorityClass(name, 2_000_000_000, false, true));
      case "system-node-critical" ->
          Optional.of(new PriorityClass(name, 2_000_001_000, false, true));
      default -> objects.find(PriorityClass.class, name);
    };
  }

  /** Returns the class for pods that name none: of several defaults, the lowest. */
  static Optional<PriorityClass> findDefault(ClusterObjects objects) {
    return objects.list(PriorityClass.class).stream()
        .filter(PriorityClass::globalDefault)
        .min(Comparator.comparingInt(PriorityClass::value));
  }
}
