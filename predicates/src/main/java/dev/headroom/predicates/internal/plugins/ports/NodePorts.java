package dev.headroom.predicates.internal.plugins.ports;

import dev.headroom.core.HostPort;
import dev.headroom.core.Pod;
import dev.headroom.predicates.internal.contract.BulkCounting;
import dev.headroom.predicates.internal.contract.Constraint;
import dev.headroom.predicates.internal.contract.IncrementalPlugin;
import dev.headroom.predicates.internal.contract.Reads;
import dev.headroom.snapshot.internal.index.Indexes;
import dev.headroom.snapshot.internal.nodes.NodeState;
import dev.headroom.snapshot.internal.nodes.PodRun;
import dev.headroom.snapshot.internal.state.DeltaState;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * Keeps two pods that want the same host port off one node. Mirrors kube-scheduler's {@code
 * plugins/nodeports}.
 */
public final class NodePorts extends IncrementalPlugin {
  public NodePorts() {
    super("NodePorts", true, 0);
  }

  @Override
  public void preFilter(Pod pod, Indexes cluster, Decision decision) {
    if (!pod.spec().hostPorts().isEmpty()) {
      decision.require(new PortsFree(pod.spec().hostPorts()));
    }
  }

  private static final class PortsFree extends Constraint implements BulkCounting {
    private final List<HostPort> wanted;

    PortsFree(List<HostPort> wanted) {
      super(Reads.ROOM, "node(s) didn't have free ports for the requested pod ports");
      this.wanted = wanted;
    }

    @Override
    public boolean accepts(NodeState node) {
      for (HostPort open : node.memo(HostPort.class, HostPort[].class, PortsFree::openPorts)) {
        for (HostPort port : wanted) {
          if (port.conflictsWith(open)) {
            return false;
          }
        }
      }
      return true;
    }

    @Override
    public boolean isMovedBy(Pod victim) {
      return !victim.spec().hostPorts().isEmpty();
    }

    private static HostPort[] openPorts(NodeState node) {
      List<HostPort> open = new ArrayList<>();
      for (PodRun run = node.newest(); run != null; run = run.older()) {
        open.addAll(run.pod().spec().hostPorts());
      }
      return open.toArray(new HostPort[0]);
    }

    @Override
    public int room(NodeState node) {
      return 1;
    }

    @Override
    public BulkCounting bulk() {
      return this;
    }

    @Override
    public boolean refusalsAfter(DeltaState cluster, int[] copies, BitSet slots, Refusals into) {
      BitSet refused = PortHolders.against(wanted, cluster);
      for (int slot = 0; slot < copies.length; slot++) {
        if (copies[slot] > 0) {
          refused.set(slot);
        }
      }
      into.add(refused, reasons);
      return true;
    }

    @Override
    public boolean limit(DeltaState cluster, int[] room) {
      BitSet taken = PortHolders.against(wanted, cluster);
      for (int slot = 0; slot < room.length; slot++) {
        room[slot] = taken.get(slot) ? 0 : Math.min(room[slot], 1);
      }
      return true;
    }
  }
}
