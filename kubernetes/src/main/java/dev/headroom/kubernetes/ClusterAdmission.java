package dev.headroom.kubernetes;

import dev.headroom.core.ClusterObjects;
import dev.headroom.core.Pod;
import dev.headroom.core.PodSpec;
import dev.headroom.estimator.fixes.AdmissionPolicy;
import dev.headroom.kubernetes.internal.decode.policy.Admission;
import dev.headroom.kubernetes.internal.decode.policy.PriorityClass;
import dev.headroom.kubernetes.internal.decode.policy.RuntimeClass;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;

/**
 * Admits changed pods as a cluster's API server would: by its LimitRanges, PriorityClasses and
 * RuntimeClasses. Immutable and thread-safe; a call costs O(containers × LimitRanges + classes).
 */
public final class ClusterAdmission implements AdmissionPolicy {
  private final ClusterObjects objects;

  /** Follows the objects of a cluster that {@link KubernetesReader} has read. */
  public ClusterAdmission(ClusterObjects objects) {
    this.objects = objects;
  }

  /** Leaves out the two {@code system-} classes, which are not for workloads. */
  @Override
  public List<String> priorityClasses() {
    return objects.list(PriorityClass.class).stream()
        .sorted(Comparator.comparingInt(PriorityClass::value))
        .map(PriorityClass::name)
        .filter(name -> !name.startsWith("system-"))
        .toList();
  }

  @Override
  public Pod admit(Pod original, Pod changed, Consumer<String> refused) {
    PodSpec.Builder written = changed.spec().toBuilder();
    if (PriorityClass.find(objects, changed.spec().priorityClassName()).isPresent()) {
      written.priority(0).preempts(true);
    }
    Admission admission =
        new Admission(
            objects,
            warning -> {
              if (warning.startsWith("the API server would refuse")) {
                refused.accept(warning);
              }
            });
    PodSpec spec =
        admission.admit(written.build(), changed.namespace(), runtimeClass(original.spec()));
    return changed.toBuilder().spec(spec).build();
  }

  /** A spec does not keep the name. A class whose marks it bears would put its selector back. */
  private String runtimeClass(PodSpec spec) {
    return objects.list(RuntimeClass.class).stream()
        .filter(
            each ->
                !each.nodeSelector().isEmpty()
                    && spec.nodeSelector().containsAll(each.nodeSelector())
                    && spec.tolerations().containsAll(each.tolerations())
                    && spec.overhead().equals(each.overhead()))
        .map(RuntimeClass::name)
        .findFirst()
        .orElse("");
  }
}
