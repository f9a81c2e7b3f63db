package dev.headroom.snapshot.internal.index;

import dev.headroom.core.Pod;
import dev.headroom.core.PodAffinityTerm;
import dev.headroom.core.PodSpec;
import dev.headroom.core.Weighted;
import java.util.ArrayList;
import java.util.List;

/**
 * An affinity term of a pod that is already placed, which bears on the pods that come after it.
 *
 * @param weight for a preference; otherwise 0
 */
public record DeclaredTerm(Kind kind, int weight, PodQuery query, String topologyKey) {
  public enum Kind {
    ANTI_AFFINITY,
    AFFINITY,
    PREFERENCE
  }

  /** A term, and how many pods declare it in each domain of its topology key. */
  public record Spread(DeclaredTerm term, DomainCounts owners) {}

  static boolean anyIn(PodSpec spec) {
    return !spec.podAntiAffinity().isEmpty()
        || !spec.podAffinity().isEmpty()
        || !spec.preferredPods().isEmpty();
  }

  public static List<DeclaredTerm> allOf(Pod pod) {
    PodSpec spec = pod.spec();
    if (!anyIn(spec)) {
      return List.of();
    }
    List<DeclaredTerm> terms = new ArrayList<>(2);
    for (PodAffinityTerm term : spec.podAntiAffinity()) {
      terms.add(of(Kind.ANTI_AFFINITY, 0, term, pod));
    }
    for (PodAffinityTerm term : spec.podAffinity()) {
      terms.add(of(Kind.AFFINITY, 0, term, pod));
    }
    for (Weighted<PodAffinityTerm> preference : spec.preferredPods()) {
      terms.add(of(Kind.PREFERENCE, preference.weight(), preference.term(), pod));
    }
    return terms;
  }

  private static DeclaredTerm of(Kind kind, int weight, PodAffinityTerm term, Pod pod) {
    return new DeclaredTerm(kind, weight, PodQuery.declared(term, pod), term.topologyKey());
  }
}
