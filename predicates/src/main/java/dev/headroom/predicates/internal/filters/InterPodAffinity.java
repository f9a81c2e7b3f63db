package dev.headroom.predicates.internal.filters;

import dev.headroom.core.Pod;
import dev.headroom.core.PodAffinityTerm;
import dev.headroom.core.PodSpec;
import dev.headroom.predicates.PreFilterResult;
import dev.headroom.predicates.internal.NativePlugin;
import dev.headroom.predicates.internal.Rule;
import dev.headroom.snapshot.internal.DeclaredTerm;
import dev.headroom.snapshot.internal.DomainCounts;
import dev.headroom.snapshot.internal.Indexes;
import dev.headroom.snapshot.internal.NodeScope;
import dev.headroom.snapshot.internal.PodQuery;
import java.util.ArrayList;
import java.util.List;

/**
 * Holds a pod to its required affinity and anti-affinity, and to the anti-affinity of placed pods.
 */
final class InterPodAffinity extends NativePlugin {
  private static final String OWN_TERM = "node(s) didn't match pod anti-affinity rules";
  private static final String PLACED_TERM =
      "node(s) didn't satisfy existing pods anti-affinity rules";

  InterPodAffinity() {
    super("InterPodAffinity");
  }

  @Override
  public PreFilterResult preFilter(Pod pod, Indexes cluster) {
    PodSpec spec = pod.spec();
    List<DeclaredTerm.Spread> declared = cluster.termsSelecting(pod);
    if (declared.isEmpty() && spec.podAffinity().isEmpty() && spec.podAntiAffinity().isEmpty()) {
      return PreFilterResult.skip();
    }
    List<Rule> rules = new ArrayList<>();
    if (!spec.podAffinity().isEmpty()) {
      rules.add(new AffinityRule(pod, cluster));
    }
    for (PodAffinityTerm term : spec.podAntiAffinity()) {
      PodQuery query = PodQuery.incoming(term, pod);
      DomainCounts occupied = cluster.pods(query, term.topologyKey(), NodeScope.ALL);
      rules.add(
          new AntiAffinityRule(
              OWN_TERM, term.topologyKey(), occupied, query.matches(pod, cluster.objects())));
    }
    for (DeclaredTerm.Spread spread : declared) {
      if (spread.term().kind() == DeclaredTerm.Kind.ANTI_AFFINITY) {
        // If copies declare this term too, the rule for the pod's own term accounts for them.
        rules.add(
            new AntiAffinityRule(PLACED_TERM, spread.term().topologyKey(), spread.owners(), false));
      }
    }
    return PreFilterResult.filterWith(rules);
  }
}
