package dev.headroom.predicates.internal.filters;

import dev.headroom.core.Pod;
import dev.headroom.core.PodAffinityTerm;
import dev.headroom.predicates.internal.FixedReasonRule;
import dev.headroom.snapshot.internal.DomainCounts;
import dev.headroom.snapshot.internal.Indexes;
import dev.headroom.snapshot.internal.NodeScope;
import dev.headroom.snapshot.internal.NodeState;
import dev.headroom.snapshot.internal.PodQuery;
import java.util.ArrayList;
import java.util.List;

/** A pod's required affinity terms. Only a placed pod that matches all of them at once counts. */
final class AffinityRule extends FixedReasonRule {
  private final List<PodAffinityTerm> terms;
  private final List<DomainCounts> partners = new ArrayList<>();

  /** The first pod of a group that wants to be near itself may go anywhere. */
  private final boolean first;

  AffinityRule(Pod pod, Indexes cluster) {
    super("node(s) didn't match pod affinity rules");
    this.terms = pod.spec().podAffinity();
    PodQuery all = PodQuery.incoming(terms.get(0), pod);
    for (PodAffinityTerm term : terms.subList(1, terms.size())) {
      all = PodQuery.incoming(term, pod).and(all);
    }
    for (PodAffinityTerm term : terms) {
      partners.add(cluster.pods(all, term.topologyKey(), NodeScope.ALL));
    }
    this.first = epoch() == 0 && all.matches(pod, cluster.objects());
  }

  @Override
  public boolean accepts(NodeState node) {
    for (int i = 0; i < terms.size(); i++) {
      String domain = node.label(terms.get(i).topologyKey());
      if (domain == null || (!first && partners.get(i).get(domain) == 0)) {
        return false;
      }
    }
    return true;
  }

  @Override
  public boolean expires() {
    return first;
  }

  @Override
  public boolean dependsOnOtherNodes() {
    return true;
  }

  /** A new node's DaemonSet pods can be the partners that its whole domain lacked. */
  @Override
  public boolean mayRelent() {
    return true;
  }

  @Override
  public int epoch() {
    int domains = 0;
    for (DomainCounts counts : partners) {
      domains += counts.size();
    }
    return domains;
  }
}
