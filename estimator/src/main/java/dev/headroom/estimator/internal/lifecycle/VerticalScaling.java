package dev.headroom.estimator.internal.lifecycle;

import dev.headroom.core.Container;
import dev.headroom.core.Pod;
import dev.headroom.core.PodSpec;
import dev.headroom.core.Resources;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** What a VerticalPodAutoscaler makes of a template, as far as the running pods show it. */
public final class VerticalScaling {
  private VerticalScaling() {}

  /** Returns whether one has set a pod's requests. */
  public static boolean hasSized(Pod pod) {
    return pod.annotations().containsKey("vpaUpdates");
  }

  /**
   * Returns a template that asks for at least as much as the largest of its pods that were sized.
   * Containers have no names here, so the first gets all that the pod is short of.
   */
  public static Pod sized(Pod template, List<Pod> running) {
    List<PodSpec> sized =
        running.stream().filter(VerticalScaling::hasSized).map(Pod::spec).toList();
    PodSpec own = template.spec();
    Resources requests = shortfall(own, sized, Container::requests);
    if (requests.isEmpty() || own.containers().isEmpty()) {
      return template;
    }
    List<Container> containers = new ArrayList<>(own.containers());
    Container first = containers.get(0);
    Resources limits = shortfall(own, sized, Container::limits);
    containers.set(0, Container.of(first.requests().plus(requests), first.limits().plus(limits)));
    return template.toBuilder().editSpec(spec -> spec.containers(containers)).build();
  }

  private static Resources shortfall(
      PodSpec own, List<PodSpec> sized, Function<Container, Resources> amounts) {
    Resources more =
        sized.stream()
            .map(each -> total(each, amounts))
            .reduce(Resources.NONE, Resources::max)
            .minus(total(own, amounts));
    return more.only(
        name ->
            more.get(name) > 0 && (name.equals(Resources.CPU) || name.equals(Resources.MEMORY)));
  }

  private static Resources total(PodSpec spec, Function<Container, Resources> amounts) {
    return PodLifecycle.lastingContainers(spec)
        .map(amounts)
        .reduce(Resources.NONE, Resources::plus);
  }
}
