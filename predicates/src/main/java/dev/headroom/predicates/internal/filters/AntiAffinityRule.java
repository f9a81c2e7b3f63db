package dev.headroom.predicates.internal.filters;

import dev.headroom.core.Labels;
import dev.headroom.predicates.internal.FixedReasonRule;
import dev.headroom.predicates.internal.ReasonCounts;
import dev.headroom.snapshot.internal.DeltaState;
import dev.headroom.snapshot.internal.DomainCounts;
import dev.headroom.snapshot.internal.NodeScope;
import dev.headroom.snapshot.internal.NodeState;
import dev.headroom.snapshot.internal.Topology;
import java.util.BitSet;

/** One anti-affinity term, the pod's own or a placed pod's: it closes every occupied domain. */
final class AntiAffinityRule extends FixedReasonRule {
  private final String key;
  private final DomainCounts occupied;
  private final boolean copiesRepel;

  AntiAffinityRule(String reason, String key, DomainCounts occupied, boolean copiesRepel) {
    super(reason);
    this.key = key;
    this.occupied = occupied;
    this.copiesRepel = copiesRepel;
  }

  @Override
  public boolean accepts(NodeState node) {
    return occupied.get(node.label(key)) == 0;
  }

  @Override
  public int room(NodeState node) {
    return copiesRepel && node.label(key) != null ? 1 : UNLIMITED;
  }

  /** A new node has a host name of its own, so its pods share no such domain with another node. */
  @Override
  public boolean dependsOnOtherNodes() {
    return !key.equals(Labels.HOSTNAME);
  }

  @Override
  public void limit(DeltaState cluster, int[] room) {
    Topology topology = cluster.topology(key, NodeScope.ALL);
    boolean[] closed = closedDomains(topology);
    int most = copiesRepel ? 1 : UNLIMITED;
    for (int slot = 0; slot < room.length; slot++) {
      int domain = topology.domainOf(slot);
      if (domain != Topology.NONE) {
        room[slot] = closed[domain] ? 0 : Math.min(room[slot], most);
      }
    }
  }

  private boolean[] closedDomains(Topology topology) {
    boolean[] closed = new boolean[topology.numberLimit()];
    for (String value : occupied.domains()) {
      closed[topology.numberOf(value)] = true;
    }
    return closed;
  }

  @Override
  public boolean countRefusalsAfter(
      DeltaState cluster, int[] copies, BitSet slots, ReasonCounts counts) {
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
    counts.refuse(refused, reasons, slots);
    return true;
  }

  @Override
  public boolean couplesNodes(DeltaState cluster) {
    return copiesRepel && !cluster.topology(key, NodeScope.ALL).isOnePerNode();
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
