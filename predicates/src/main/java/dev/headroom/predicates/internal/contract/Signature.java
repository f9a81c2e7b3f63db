package dev.headroom.predicates.internal.contract;

import dev.headroom.core.Pod;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What a plugin reads of a pod, beyond its spec, namespace, node name and whether it is
 * terminating. Pods are alike if they agree in those, and in every plugin's signature.
 *
 * @param more anything but labels, with value equality; it may depend on the pod's name
 * @param presumed whether {@code more} is only what the plugin might read. That keeps pods from
 *     being placed in one step, but has no say in their order
 */
public record Signature(
    Set<String> labelKeys, @Nullable Function<Pod, Object> more, boolean presumed) {
  public static final Signature NONE = new Signature(Set.of(), null, false);

  /** Returns all that it reads of a pod, with value equality. */
  public Object of(Pod pod) {
    return equals(NONE)
        ? List.of()
        : List.of(pod.labels().only(labelKeys::contains), more == null ? "" : more.apply(pod));
  }
}
