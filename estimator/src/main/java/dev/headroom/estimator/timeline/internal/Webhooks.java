package dev.headroom.estimator.timeline.internal;

import dev.headroom.core.Container;
import dev.headroom.core.Pod;
import dev.headroom.estimator.internal.lifecycle.PodLifecycle;
import dev.headroom.estimator.internal.lifecycle.VerticalScaling;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Does to a workload's new template what mutating webhooks have done to its running pods.
 *
 * @param warn told of each change
 */
record Webhooks(List<Replica> pods, Consumer<String> warn) {
  /** Returns the pod that a template will become, given the one that it replaces, if known. */
  Pod mutated(Pod template, @Nullable Pod former) {
    return rightsized(former == null ? template : withSidecars(template, injected(former)));
  }

  private Pod withSidecars(Pod template, List<Container> injected) {
    if (injected.isEmpty()) {
      return template;
    }
    warn.accept(
        "its pods have containers that its template lacks, so its new pods are given them too");
    return template.toBuilder()
        .editSpec(
            spec -> {
              injected.stream().filter(Container::sidecar).forEach(spec::initContainer);
              injected.stream().filter(each -> !each.sidecar()).forEach(spec::container);
            })
        .build();
  }

  /** Returns the sidecars that a webhook, such as a service mesh's, has added to the pods. */
  private List<Container> injected(Pod template) {
    List<Container> own = lasting(template);
    return pods.stream()
        .map(replica -> replica.pod)
        .filter(pod -> pod.images().containers().containsAll(template.images().containers()))
        .map(Webhooks::lasting)
        .min(Comparator.comparingInt(List::size))
        .map(
            all -> {
              List<Container> others = new ArrayList<>(all);
              own.forEach(others::remove);
              // Containers that were resized are unlike the template's, but come first.
              return others.subList(
                  others.size() - Math.max(0, all.size() - own.size()), others.size());
            })
        .orElse(List.of());
  }

  private static List<Container> lasting(Pod pod) {
    return PodLifecycle.lastingContainers(pod.spec())
        .map(each -> new Container(each.requests(), each.limits(), each.sidecar(), null))
        .toList();
  }

  private Pod rightsized(Pod template) {
    Pod sized = VerticalScaling.sized(template, pods.stream().map(each -> each.pod).toList());
    if (!sized.spec().equals(template.spec())) {
      warn.accept(
          "a VerticalPodAutoscaler sizes its pods, so each new one asks for "
              + sized.spec().requests());
    }
    return sized;
  }
}
