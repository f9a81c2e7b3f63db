package dev.headroom.estimator.internal.scheduling;

import dev.headroom.core.Pod;
import dev.headroom.predicates.PredicateChecker;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Collects what pods use that is not simulated. Of the pods that share a spec and a controller,
 * only the first is named.
 */
public final class PodWarnings {
  private final PredicateChecker checker;
  private final Set<List<?>> warned = new HashSet<>();
  private final List<String> warnings = new ArrayList<>();

  public PodWarnings(PredicateChecker checker) {
    this.checker = checker;
  }

  public PodWarnings addAll(List<Pod> pods) {
    for (Pod pod : pods) {
      List<String> own = checker.warnings(pod);
      if (!own.isEmpty()
          && warned.add(Arrays.asList(pod.spec(), pod.namespace(), pod.controller()))) {
        warnings.addAll(own);
      }
    }
    return this;
  }

  public List<String> toList() {
    return List.copyOf(warnings);
  }
}
