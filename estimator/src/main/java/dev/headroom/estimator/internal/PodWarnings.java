package dev.headroom.estimator.internal;

import dev.headroom.core.Pod;
import dev.headroom.core.PodSpec;
import dev.headroom.predicates.PredicateChecker;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Collects what pods use that is not simulated. Of the pods that share a spec, only the first is
 * named.
 */
public final class PodWarnings {
  private final PredicateChecker checker;
  private final Set<PodSpec> warned = new HashSet<>();
  private final List<String> warnings = new ArrayList<>();

  public PodWarnings(PredicateChecker checker) {
    this.checker = checker;
  }

  public PodWarnings addAll(List<Pod> pods) {
    for (Pod pod : pods) {
      List<String> own = checker.warnings(pod);
      if (!own.isEmpty() && warned.add(pod.spec())) {
        warnings.addAll(own);
      }
    }
    return this;
  }

  public List<String> toList() {
    return List.copyOf(warnings);
  }
}
