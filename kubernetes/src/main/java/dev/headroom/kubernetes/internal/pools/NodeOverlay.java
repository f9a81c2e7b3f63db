package dev.headroom.kubernetes.internal.pools;

import dev.headroom.core.ClusterObject;
import dev.headroom.kubernetes.internal.decode.Kind;
import dev.headroom.kubernetes.internal.syntax.Value;
import dev.headroom.kubernetes.internal.syntax.Warnings;

/** Karpenter's change to the prices or capacities of some instance types. It is not simulated. */
public record NodeOverlay(String name, boolean setsCapacity) implements ClusterObject {
  public static final Kind KIND =
      Kind.of(
          "karpenter.sh/v1alpha1",
          "NodeOverlay",
          "nodeoverlays",
          "spec{capacity}",
          (object, into) -> into.add(decode(object)));

  public static NodeOverlay decode(Value object) {
    return new NodeOverlay(object.name(), object.get("spec").get("capacity").isPresent());
  }

  /** Other prices change what a plan costs, but only other capacities whether it holds. */
  void warn(Warnings warnings) {
    String text = "NodeOverlay %s is not simulated; put its %s in the catalogue";
    if (setsCapacity) {
      warnings.addUnsimulated(text.formatted(name, "capacities and prices"));
    } else {
      warnings.add(text.formatted(name, "prices"));
    }
  }
}
