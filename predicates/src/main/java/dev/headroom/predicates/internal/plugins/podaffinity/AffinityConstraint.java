package dev.headroom.predicates.internal.plugins.podaffinity;

import dev.headroom.core.ClusterObjects;
import dev.headroom.core.Pod;
import dev.headroom.core.PodAffinityTerm;
import dev.headroom.predicates.internal.contract.BulkCounting;
import dev.headroom.predicates.internal.contract.Constraint;
import dev.headroom.predicates.internal.contract.Reads;
import dev.headroom.snapshot.internal.index.DomainCounts;
import dev.headroom.snapshot.internal.index.Indexes;
import dev.headroom.snapshot.internal.index.NodeScope;
import dev.headroom.snapshot.internal.index.PodQuery;
import dev.headroom.snapshot.internal.nodes.NodeState;
import java.util.ArrayList;
import java.util.List;

/** A pod's required affinity terms. Only a placed pod that matches all of them at once counts. */
final class AffinityConstraint extends Constraint {
  private final List<PodAffinityTerm> terms;
  private final List<DomainCounts> partners = new ArrayList<>();
  private final PodQuery wanted;
  private final ClusterObjects objects;

  /** The first pod of a group that wants to be near itself may go anywhere. */
  private final boolean first;

  AffinityConstraint(Pod pod, Indexes cluster) {
    super(Reads.DOMAIN, "node(s) didn't match pod affinity rules");
    this.terms = pod.spec().podAffinity();
    PodQuery all = PodQuery.incoming(terms.get(0), pod);
    for (PodAffinityTerm term : terms.subList(1, terms.size())) {
      all = PodQuery.incoming(term, pod).and(all);
    }
    for (PodAffinityTerm term : terms) {
      partners.add(cluster.pods(all, term.topologyKey(), NodeScope.ALL));
    }
    this.wanted = all;
    this.objects = cluster.objects();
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
  public boolean resolvable(NodeState node) {
    return false;
  }

  @Override
  public boolean isMovedBy(Pod victim) {
    return wanted.matches(victim, objects);
  }

  @Override
  public boolean expires() {
    return first;
  }

  /** A copy goes only where there are partners already, so it opens no other node. */
  @Override
  public BulkCounting bulk() {
    return BulkCounting.NODE_BY_NODE;
  }

  /** A new node's DaemonSet pods can be the partners that its whole domain lacked. */
  @Override
  public int epoch() {
    int domains = 0;
    for (DomainCounts counts : partners) {
      domains += counts.size();
    }
    return domains;
  }
}
