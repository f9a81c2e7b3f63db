package dev.headroom.predicates.internal.plugins.spread;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.LabelSelector;
import dev.headroom.core.Pod;
import dev.headroom.core.SpreadConstraint;
import dev.headroom.predicates.internal.contract.BulkCounting;
import dev.headroom.predicates.internal.contract.Constraint;
import dev.headroom.predicates.internal.contract.Reads;
import dev.headroom.snapshot.internal.index.DomainCounts;
import dev.headroom.snapshot.internal.index.Indexes;
import dev.headroom.snapshot.internal.index.NodeScope;
import dev.headroom.snapshot.internal.index.PodQuery;
import dev.headroom.snapshot.internal.index.Topology;
import dev.headroom.snapshot.internal.nodes.NodeState;
import dev.headroom.snapshot.internal.state.DeltaState;
import it.unimi.dsi.fastutil.ints.IntIterator;
import java.util.BitSet;
import java.util.List;
import java.util.function.ToIntFunction;

/** One spread constraint: a domain may hold at most {@code maxSkew} pods more than the emptiest. */
final class SkewConstraint extends Constraint implements BulkCounting {
  private static final List<String> SKEWED =
      List.of("node(s) didn't match pod topology spread constraints");
  private static final List<String> UNLABELLED =
      List.of(SKEWED.get(0) + " (missing required label)");

  private final SpreadConstraint constraint;
  private final NodeScope scope;
  private final DomainCounts domains;
  private final DomainCounts pods;
  private final boolean copiesCount;

  private final LabelSelector selector;
  private final String namespace;
  private int ownWeight;

  /** How far the count of the domain under trial is below its pods. */
  private int overcounted;

  SkewConstraint(SpreadConstraint constraint, Pod pod, NodeScope scope, Indexes cluster) {
    super(Reads.DOMAIN);
    this.selector = constraint.selectorFor(pod.labels());
    this.namespace = pod.namespace();
    PodQuery counted = PodQuery.live(selector, pod.namespace());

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
        ownWeight +=
            selector.equals(LabelSelector.EVERYTHING) && other.namespace().equals(namespace)
                ? 1
                : 0;
      }
    }
  }

  @Override
  public boolean resolvable(NodeState node) {
    return node.label(constraint.topologyKey()) != null;
  }

  @Override
  public boolean isMovedBy(Pod victim) {
    return selector.matches(victim.labels()) && victim.namespace().equals(namespace);
  }

  @Override
  public boolean outlastsEvictions() {
    return true;
  }

  /** The scheduler subtracts each victim that matches, even one that it never counted. */
  @Override
  public void noteEvicted(NodeState node, List<Pod> victims) {
    if (scope.test(node.node())) {
      for (Pod victim : victims) {
        boolean uncounted = victim.status().terminating() || selector.requirements().isEmpty();
        overcounted += uncounted && isMovedBy(victim) ? 1 : 0;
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
    return domain != null
        && pods.get(domain) - overcounted + ownWeight - floor() <= constraint.maxSkew();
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
  public BulkCounting bulk() {
    return this;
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
  public ToIntFunction<NodeState> cohorts(DeltaState cluster) {
    return cluster.topology(constraint.topologyKey(), NodeScope.ALL).cohortsBy(pods);
  }

  @Override
  public boolean limit(DeltaState cluster, int[] room) {
    return copiesCount;
  }

  /**
   * The emptiest domain can always take a copy, so the floor ends at the least that any domain can
   * reach, and each domain fills up to {@code maxSkew} above that, whatever the order.
   */
  @Override
  public boolean share(DeltaState cluster, int[] room) {
    Topology topology = cluster.topology(constraint.topologyKey(), scope);
    for (int slot = 0; slot < room.length; slot++) {
      if (topology.domainOf(slot) == Topology.NONE && room[slot] > 0) {
        if (requireNonNull(cluster.at(slot)).label(constraint.topologyKey()) != null) {
          return false;
        }
        room[slot] = 0;
      }
    }
    long[] present = podsByDomain(topology);
    long ceiling =
        floorOf(withCopies(present.clone(), topology, room), topology) + constraint.maxSkew();
    for (int slot = 0; slot < room.length; slot++) {
      int domain = topology.domainOf(slot);
      room[slot] = (int) Math.max(0, Math.min(room[slot], ceiling - present[domain]));
      present[domain] += room[slot];
    }
    return true;
  }

  @Override
  public boolean refusalsAfter(DeltaState cluster, int[] copies, BitSet slots, Refusals into) {
    Topology topology = cluster.topology(constraint.topologyKey(), scope);
    long[] present = podsByDomain(topology);
    if (copiesCount) {
      withCopies(present, topology, copies);
    }
    long most = floorOf(present, topology) + constraint.maxSkew() - ownWeight;
    BitSet skewed = new BitSet();
    BitSet unlabelled = new BitSet();
    // A node outside the scope is still judged by the domain that its label names.
    Topology all = cluster.topology(constraint.topologyKey(), NodeScope.ALL);
    boolean[] crowded = new boolean[all.numberLimit()];
    for (IntIterator each = topology.numbers(); each.hasNext(); ) {
      int domain = each.nextInt();
      if (present[domain] > most) {
        crowded[all.numberOf(topology.valueOf(domain))] = true;
      }
    }
    for (int slot = slots.nextSetBit(0); slot >= 0; slot = slots.nextSetBit(slot + 1)) {
      int domain = all.domainOf(slot);
      if (domain == Topology.NONE) {
        unlabelled.set(slot);
      } else if (crowded[domain]) {
        skewed.set(slot);
      }
    }
    into.add(unlabelled, UNLABELLED);
    into.add(skewed, SKEWED);
    return true;
  }

  private long[] podsByDomain(Topology topology) {
    long[] present = new long[topology.numberLimit()];
    for (String value : pods.domains()) {
      present[topology.numberOf(value)] = pods.get(value);
    }
    return present;
  }

  private static long[] withCopies(long[] byDomain, Topology topology, int[] copies) {
    for (int slot = 0; slot < copies.length; slot++) {
      byDomain[topology.domainOf(slot)] += copies[slot];
    }
    return byDomain;
  }

  /** Returns what {@link #floor} would be with so many pods in each domain. */
  private long floorOf(long[] byDomain, Topology topology) {
    long floor = domains.size() < constraint.minDomains() ? 0 : Long.MAX_VALUE;
    for (IntIterator each = topology.numbers(); each.hasNext(); ) {
      floor = Math.min(floor, byDomain[each.nextInt()]);
    }
    return floor;
  }
}
