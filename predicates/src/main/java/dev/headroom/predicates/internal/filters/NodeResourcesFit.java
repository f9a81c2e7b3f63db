package dev.headroom.predicates.internal.filters;

import dev.headroom.core.Pod;
import dev.headroom.predicates.PreFilterResult;
import dev.headroom.predicates.internal.NativePlugin;
import dev.headroom.predicates.internal.ResourceRule;
import dev.headroom.snapshot.internal.Indexes;
import java.util.Set;
import java.util.function.Predicate;

/** Requires a free pod slot, and enough of each resource that the pod asks for. */
final class NodeResourcesFit extends NativePlugin {
  private final Predicate<String> checked;

  NodeResourcesFit(Set<String> ignored, Set<String> ignoredGroups) {
    super("NodeResourcesFit");
    this.checked =
        ignored.isEmpty() && ignoredGroups.isEmpty()
            ? name -> true
            : name ->
                !isExtended(name)
                    || !(ignored.contains(name)
                        || ignoredGroups.contains(name.substring(0, name.indexOf('/'))));
  }

  private static boolean isExtended(String name) {
    return name.contains("/") && !name.contains("kubernetes.io/");
  }

  @Override
  public PreFilterResult preFilter(Pod pod, Indexes cluster) {
    return PreFilterResult.filterWith(new ResourceRule(pod.spec(), checked, cluster));
  }
}
