package dev.headroom.predicates.internal.plugins.podaffinity;

import dev.headroom.core.Labels;
import dev.headroom.core.Pod;
import dev.headroom.predicates.internal.contract.BulkCounting;
import dev.headroom.predicates.internal.contract.Constraint;
import dev.headroom.predicates.internal.contract.Reads;
import dev.headroom.snapshot.internal.index.DomainCounts;
import dev.headroom.snapshot.internal.index.NodeScope;
import dev.headroom.snapshot.internal.index.Topology;
import dev.headroom.snapshot.internal.nodes.NodeState;
import dev.headroom.snapshot.internal.state.DeltaState;
import java.util.BitSet;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** One anti-affinity term, the pod's own or a placed pod's: it closes every occupied domain. */
final class AntiAffinityConstraint extends Constraint implements BulkCounting {
  private final String key;
  private final DomainCounts occupied;
  private final boolean copiesRepel;
  private final Predicate<Pod> occupant;

  /** The test passes at least the pods that {@code occupied} counts. */
  AntiAffinityConstraint(
      String reason,
      String key,
      DomainCounts occupied,
      Predicate<Pod> occupant,
      boolean copiesRepel) {
    // A new node has a host name of its own, so its pods share no such domain with another node.
    super(key.equals(Labels.HOSTNAME) ? Reads.ROOM : Reads.DOMAIN, reason);
    this.key = key;
    this.occupied = occupied;
    this.copiesRepel = copiesRepel;
    this.occupant = occupant;
  }

  @Override
  public boolean accepts(NodeState node) {
    return occupied.get(node.label(key)) == 0;
  }

  @Override
  public boolean isMovedBy(Pod victim) {
    return occupant.test(victim);
  }

  @Override
  public boolean outlastsEvictions() {
    return true;
  }

  @Override
  public int room(NodeState node) {
    return copiesRepel && node.label(key) != null ? 1 : UNLIMITED;
  }

  @Override
  public BulkCounting bulk() {
    return this;
  }

  @Override
  public boolean limit(DeltaState cluster, int[] room) {
    Topology topology = cluster.topology(key, NodeScope.ALL);
    boolean[] closed = closedDomains(topology);
    int most = copiesRepel ? 1 : UNLIMITED;
    for (int slot = 0; slot < room.length; slot++) {
      int domain = topology.domainOf(slot);
      if (domain != Topology.NONE) {
        room[slot] = closed[domain] ? 0 : Math.min(room[slot], most);
      }
    }
    return true;
  }

  private boolean[] closedDomains(Topology topology) {
    boolean[] closed = new boolean[topology.numberLimit()];
    for (String value : occupied.domains()) {
      closed[topology.numberOf(value)] = true;
    }
    return closed;
  }

  @Override
  public boolean refusalsAfter(DeltaState cluster, int[] copies, BitSet slots, Refusals into) {
    Topology topology = cluster.topology(key, NodeScope.ALL);
    boolean[] closed = closedDomains(topology);
    for (int slot = 0; slot < copies.length && copiesRepel; slot++) {
      closed[topology.domainOf(slot)] |= copies[slot] > 0;
    }
    BitSet refused = new BitSet();
    for (int slot = 0; slot < copies.length; slot++) {
      int domain = topology.domainOf(slot);
      if (domain != Topology.NONE && closed[domain]) {
        refused.set(slot);
      }
    }
    into.add(refused, reasons);
    return true;
  }

  @Override
  public boolean couplesNodes(DeltaState cluster) {
    return copiesRepel && !cluster.topology(key, NodeScope.ALL).isOnePerNode();
  }

  @Override
  public @Nullable ToIntFunction<NodeState> cohorts(DeltaState cluster) {
    Topology topology = cluster.topology(key, NodeScope.ALL);
    return topology.isOnePerNode() ? null : topology.cohortsBy(occupied);
  }

  @Override
  public boolean share(DeltaState cluster, int[] room) {
    Topology topology = cluster.topology(key, NodeScope.ALL);
    boolean[] taken = new boolean[topology.numberLimit()];
    for (int slot = 0; slot < room.length; slot++) {
      int domain = topology.domainOf(slot);
      if (domain != Topology.NONE && room[slot] > 0) {
        room[slot] = taken[domain] ? 0 : 1;
        taken[domain] = true;
      }
    }
    return true;
  }
}
