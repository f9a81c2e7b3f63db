package dev.headroom.predicates.internal.filters;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.LabelSelector;
import dev.headroom.core.Pod;
import dev.headroom.core.SpreadConstraint;
import dev.headroom.predicates.internal.Rule;
import dev.headroom.snapshot.internal.DeltaState;
import dev.headroom.snapshot.internal.DomainCounts;
import dev.headroom.snapshot.internal.Indexes;
import dev.headroom.snapshot.internal.NodeScope;
import dev.headroom.snapshot.internal.NodeState;
import dev.headroom.snapshot.internal.PodQuery;
import dev.headroom.snapshot.internal.Topology;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One spread constraint: a domain may hold at most {@code maxSkew} pods more than the emptiest. */
final class SpreadRule extends Rule {
  private static final List<String> SKEWED =
      List.of("node(s) didn't match pod topology spread constraints");
  private static final List<String> UNLABELLED =
      List.of(SKEWED.get(0) + " (missing required label)");

  private final SpreadConstraint constraint;
  private final NodeScope scope;
  private final DomainCounts domains;
  private final DomainCounts pods;
  private final boolean copiesCount;
  private final @Nullable String wholeNamespace;
  private int ownWeight;

  SpreadRule(SpreadConstraint constraint, Pod pod, NodeScope scope, Indexes cluster) {
    LabelSelector selector = constraint.selectorFor(pod.labels());
    PodQuery counted = PodQuery.live(selector, pod.namespace());
    this.wholeNamespace = selector.equals(LabelSelector.EVERYTHING) ? pod.namespace() : null;
    this.constraint = constraint;
    this.scope = scope;
    this.domains = cluster.domains(constraint.topologyKey(), scope);
    this.pods = cluster.pods(counted, constraint.topologyKey(), scope);
    this.ownWeight = selector.matches(pod.labels()) ? 1 : 0;
    this.copiesCount = counted.matches(pod, cluster.objects());
  }

  /** An empty selector does match nominated pods. In a lone domain they raise the floor as well. */
  @Override
  public void noteNominated(NodeState node, List<Pod> nominated) {
    if (scope.test(node.node()) && (domains.size() > 1 || constraint.minDomains() > 1)) {
      for (Pod other : nominated) {
        ownWeight += other.namespace().equals(wholeNamespace) ? 1 : 0;
      }
    }
  }

  /** Returns the count in the emptiest domain, as the scheduler reckons it. */
  private int floor() {
    return domains.size() < constraint.minDomains() || pods.size() < domains.size()
        ? 0
        : pods.smallest();
  }

  @Override
  public boolean accepts(NodeState node) {
    String domain = node.label(constraint.topologyKey());
    return domain != null && pods.get(domain) + ownWeight - floor() <= constraint.maxSkew();
  }

  @Override
  public List<String> reasons(NodeState node) {
    return node.label(constraint.topologyKey()) == null ? UNLABELLED : SKEWED;
  }

  @Override
  public int room(NodeState node) {
    if (!copiesCount) {
      return UNLIMITED;
    }
    int lead = pods.get(node.label(constraint.topologyKey())) - floor();
    // A copy in an emptiest domain may raise the floor, and so open other domains.
    return lead <= 0 ? 1 : constraint.maxSkew() - lead;
  }

  @Override
  public boolean dependsOnOtherNodes() {
    return true;
  }

  @Override
  public boolean mayRelent() {
    return true;
  }

  @Override
  public int epoch() {
    return floor();
  }

  @Override
  public boolean couplesNodes(DeltaState cluster) {
    return copiesCount;
  }

  @Override
  public void limit(DeltaState cluster, int[] room) {
    if (!copiesCount) {
      super.limit(cluster, room);
    }
  }

  /**
   * The emptiest domain can always take a copy, so the floor ends at the least that any domain can
   * reach, and each domain fills up to {@code maxSkew} above that, whatever the order.
   */
  @Override
  public boolean share(DeltaState cluster, int[] room) {
    Topology topology = cluster.topology(constraint.topologyKey(), scope);
    long[] reach = new long[topology.numberLimit()];
    boolean[] exists = new boolean[reach.length];
    for (int slot = 0; slot < room.length; slot++) {
      int domain = topology.domainOf(slot);
      if (domain == Topology.NONE && room[slot] > 0) {
        if (requireNonNull(cluster.at(slot)).label(constraint.topologyKey()) != null) {
          return false;
        }
        room[slot] = 0;
      }
      reach[domain] += room[slot];
      exists[domain] = true;
    }
    long[] present = new long[reach.length];
    for (String value : pods.domains()) {
      present[topology.numberOf(value)] = pods.get(value);
    }
    long finalFloor = domains.size() < constraint.minDomains() ? 0 : Long.MAX_VALUE;
    for (int domain = Topology.NONE + 1; domain < reach.length; domain++) {
      if (exists[domain]) {
        finalFloor = Math.min(finalFloor, present[domain] + reach[domain]);
      }
    }
    long ceiling = finalFloor + constraint.maxSkew();
    for (int slot = 0; slot < room.length; slot++) {
      int domain = topology.domainOf(slot);
      room[slot] = (int) Math.max(0, Math.min(room[slot], ceiling - present[domain]));
      present[domain] += room[slot];
    }
    return true;
  }
}
