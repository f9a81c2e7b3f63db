package dev.headroom.kubernetes.internal.decode.policy;

import dev.headroom.core.ClusterObjects;
import dev.headroom.core.Container;
import dev.headroom.core.Features;
import dev.headroom.core.Labels;
import dev.headroom.core.PodSpec;
import dev.headroom.core.Resources;
import dev.headroom.core.Taint;
import dev.headroom.core.Toleration;
import dev.headroom.kubernetes.internal.decode.pods.Gating;
import dev.headroom.kubernetes.internal.decode.pods.PodSpecs;
import dev.headroom.kubernetes.internal.syntax.Warnings;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Does to a new pod what the API server's admission plugins do. */
public final class Admission {
  static final List<String> TOLERATED_BY_DEFAULT =
      List.of("node.kubernetes.io/not-ready", "node.kubernetes.io/unreachable");

  private final ClusterObjects objects;
  private final Consumer<String> warn;

  /**
   * Prepares to admit pods to a cluster.
   *
   * @param warn told where the API server would refuse the pod, or the cluster lacks a class
   */
  public Admission(ClusterObjects objects, Consumer<String> warn) {
    this.objects = objects;
    this.warn = warn;
  }

  /**
   * Returns the spec as it would be stored.
   *
   * @param runtimeClass the class that the pod names, or empty
   */
  public PodSpec admit(PodSpec given, String namespace, String runtimeClass) {
    Features features = Features.of(objects);
    // Before 1.37, pod-level defaults come ahead of a LimitRange's too.
    boolean later = features.isOn("PodLevelResourcesFixDefaulting");
    PodSpec written = later ? given : PodSpecs.withPodLevelDefaults(given);
    List<LimitRange> ranges = objects.list(LimitRange.class, namespace);
    PodSpec.Builder builder =
        written.toBuilder()
            .containers(defaulted(written.containers(), ranges))
            .initContainers(defaulted(written.initContainers(), ranges));
    for (String key : TOLERATED_BY_DEFAULT) {
      if (written.tolerations().stream().noneMatch(each -> speaksFor(each, key))) {
        builder.tolerate(new Toleration(key, null, Taint.Effect.NO_EXECUTE));
      }
    }
    if (objects.find(ExtendedResourceToleration.class, "").isPresent()) {
      tolerate(ExtendedResourceToleration.of(builder.build()), builder);
    }
    objects
        .find(NamespacePolicy.class, namespace)
        .ifPresent(
            policy -> {
              if (policy.terminating()) {
                warn.accept(
                    "the API server would refuse this pod: namespace "
                        + namespace
                        + " is being deleted");
              }
              tolerate(policy.tolerations(warn), builder);
              policy
                  .nodeSelectors(warn)
                  .forEach(each -> select(each, "namespace " + namespace, builder));
            });
    applyPriority(written, builder);
    if (!runtimeClass.isEmpty()) {
      applyRuntime(written, runtimeClass, builder);
    }
    PodSpec gated = new Gating(features, new Warnings()).spec(builder.build(), warn);
    PodSpec admitted =
        later ? PodSpecs.withLaterPodLevelDefaults(gated) : PodSpecs.withPodLevelDefaults(gated);
    checkPodLevel(admitted);
    admitted.containers().forEach(this::checkHugePages);
    for (LimitRange range : ranges) {
      for (String violation : range.violations(admitted)) {
        warn.accept(
            "the API server would refuse this pod under LimitRange "
                + range.name()
                + ": "
                + violation);
      }
    }
    return admitted;
  }

  private void checkHugePages(Container container) {
    Resources requests = container.requests();
    if (!requests.has(Resources.CPU)
        && !requests.has(Resources.MEMORY)
        && requests.names().stream().anyMatch(name -> name.startsWith("hugepages-"))) {
      warn.accept(
          "the API server would refuse this pod: huge pages need cpu or memory beside them");
    }
  }

  private void checkPodLevel(PodSpec spec) {
    for (String name : spec.podRequests().names()) {
      long containers = PodSpecs.containersOf(spec).requests().get(name);
      if (containers > spec.podRequests().get(name)
          || (spec.podLimits().has(name) && containers > spec.podLimits().get(name))) {
        warn.accept(
            "the API server would refuse this pod: its containers request "
                + Resources.format(name, containers)
                + " "
                + name
                + ", more than spec.resources allows");
      }
    }
    for (String name : spec.podLimits().names()) {
      for (Container container : spec.containers()) {
        if (container.limits().get(name) > spec.podLimits().get(name)) {
          warn.accept(
              "the API server would refuse this pod: a container is limited to "
                  + Resources.format(name, container.limits().get(name))
                  + (" " + name + ", more than spec.resources.limits allows"));
        }
      }
    }
  }

  private static List<Container> defaulted(List<Container> written, List<LimitRange> ranges) {
    List<Container> containers = new ArrayList<>(written);
    for (LimitRange range : ranges) {
      containers.replaceAll(range::defaulted);
    }
    return containers;
  }

  private static boolean speaksFor(Toleration toleration, String key) {
    return (toleration.key().isEmpty() || toleration.key().equals(key))
        && (toleration.effect() == null || toleration.effect() == Taint.Effect.NO_EXECUTE);
  }

  /** A priority that is written out stands wherever no class says otherwise. */
  private void applyPriority(PodSpec written, PodSpec.Builder into) {
    String name = written.priorityClassName();
    if (name.isEmpty() && written.priority() != 0) {
      return;
    }
    Optional<PriorityClass> found =
        name.isEmpty() ? PriorityClass.findDefault(objects) : PriorityClass.find(objects, name);
    if (found.isPresent()) {
      if (written.priority() != 0 && written.priority() != found.get().value()) {
        warn.accept("the API server would refuse this pod: its priority is not that of " + name);
      }
      into.priority(found.get().value()).priorityClassName(found.get().name());
      // A policy that is written out must be the class's, or the pod is refused.
      if (!written.preempts() && found.get().preempts()) {
        warn.accept(
            "the API server would refuse this pod: its preemptionPolicy is not that of "
                + found.get().name());
      }
      into.preempts(written.preempts() && found.get().preempts());
    } else if (!name.isEmpty() && written.priority() == 0) {
      warn.accept("PriorityClass " + name + " is not in the input; assuming priority 0");
    }
  }

  private void applyRuntime(PodSpec written, String name, PodSpec.Builder into) {
    RuntimeClass runtime = objects.find(RuntimeClass.class, name).orElse(null);
    if (runtime == null) {
      warn.accept(
          "RuntimeClass " + name + " is not in the input; its overhead and rules are left out");
      return;
    }
    if (!written.overhead().isEmpty() && !written.overhead().equals(runtime.overhead())) {
      warn.accept("the API server would refuse this pod: its overhead is not that of " + name);
    }
    into.overhead(runtime.overhead());
    tolerate(runtime.tolerations(), into);
    select(runtime.nodeSelector(), "RuntimeClass " + name, into);
  }

  private static void tolerate(List<Toleration> added, PodSpec.Builder into) {
    List<Toleration> present = into.build().tolerations();
    added.stream().filter(each -> !present.contains(each)).forEach(into::tolerate);
  }

  private void select(Labels added, String giver, PodSpec.Builder into) {
    Labels present = into.build().nodeSelector();
    added.forEach(
        (key, value) -> {
          if (!present.getOrDefault(key, value).equals(value)) {
            warn.accept(
                "the API server would refuse this pod: "
                    + giver
                    + " selects nodes with another "
                    + key);
          }
          into.onNodesWith(key, value);
        });
  }
}
