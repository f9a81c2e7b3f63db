package dev.headroom.kubernetes.internal.decode;

import dev.headroom.core.ClusterObjects;
import dev.headroom.core.Container;
import dev.headroom.core.PodSpec;
import dev.headroom.core.Resources;
import dev.headroom.core.Taint;
import dev.headroom.core.Toleration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Does to a new pod what the API server's default admission plugins do. */
public final class Admission {
  private static final List<String> TOLERATED_BY_DEFAULT =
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
  public PodSpec admit(PodSpec written, String namespace, String runtimeClass) {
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
    applyPriority(written, builder);
    if (!runtimeClass.isEmpty()) {
      applyRuntime(written, runtimeClass, builder);
    }
    PodSpec admitted = PodSpecs.withPodLevelDefaults(builder.build());
    checkPodLevel(admitted);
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
      into.priority(found.get().value()).priorityClassName(found.get().name());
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
    into.overhead(runtime.overhead());
    runtime.tolerations().stream()
        .filter(each -> !written.tolerations().contains(each))
        .forEach(into::tolerate);
    runtime
        .nodeSelector()
        .forEach(
            (key, value) -> {
              if (!written.nodeSelector().getOrDefault(key, value).equals(value)) {
                warn.accept(
                    "the API server would refuse this pod: RuntimeClass "
                        + name
                        + " selects nodes with another "
                        + key);
              }
              into.onNodesWith(key, value);
            });
  }
}
