package dev.headroom.core;

import java.util.List;

/** Parts what a pod asks for from what only that one pod was given. */
final class Renewal {
  private Renewal() {}

  /** Returns whether a spec has amounts that the kubelet reported. */
  static boolean isResized(PodSpec spec) {
    return isResized(spec.containers())
        || isResized(spec.initContainers())
        || spec.trait(Holding.class) != null;
  }

  private static boolean isResized(List<Container> all) {
    for (Container container : all) {
      if (container.allocated() != null) {
        return true;
      }
    }
    return false;
  }

  /** Returns the spec of the pod that replaces one with a spec. */
  static PodSpec of(PodSpec spec) {
    PodSpec fresh = isResized(spec) ? unresized(spec) : spec;
    for (PodTrait trait : fresh.traits) {
      PodTrait renewed = trait.renewed();
      fresh = renewed.equals(trait) ? fresh : fresh.toBuilder().trait(renewed).build();
    }
    return fresh;
  }

  private static PodSpec unresized(PodSpec spec) {
    return spec.toBuilder()
        .containers(unresized(spec.containers()))
        .initContainers(unresized(spec.initContainers()))
        .resizeInfeasible(false)
        .withoutTrait(Holding.class)
        .build();
  }

  private static List<Container> unresized(List<Container> all) {
    return all.stream()
        .map(each -> new Container(each.requests(), each.limits(), each.sidecar(), null))
        .toList();
  }
}
