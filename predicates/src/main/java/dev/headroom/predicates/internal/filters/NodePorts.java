package dev.headroom.predicates.internal.filters;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.HostPort;
import dev.headroom.core.Pod;
import dev.headroom.predicates.PreFilterResult;
import dev.headroom.predicates.internal.FixedReasonRule;
import dev.headroom.predicates.internal.NativePlugin;
import dev.headroom.predicates.internal.ReasonCounts;
import dev.headroom.snapshot.internal.DeltaState;
import dev.headroom.snapshot.internal.Indexes;
import dev.headroom.snapshot.internal.NodeState;
import dev.headroom.snapshot.internal.Run;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** Keeps two pods that want the same host port off one node. */
final class NodePorts extends NativePlugin {
  NodePorts() {
    super("NodePorts");
  }

  @Override
  public PreFilterResult preFilter(Pod pod, Indexes cluster) {
    List<HostPort> wanted = pod.spec().hostPorts();
    return wanted.isEmpty()
        ? PreFilterResult.skip()
        : PreFilterResult.filterWith(new PortsFree(wanted));
  }

  private static final class PortsFree extends FixedReasonRule {
    private final List<HostPort> wanted;

    PortsFree(List<HostPort> wanted) {
      super("node(s) didn't have free ports for the requested pod ports");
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

    private static HostPort[] openPorts(NodeState node) {
      List<HostPort> open = new ArrayList<>();
      for (Run run = node.newest(); run != null; run = run.older()) {
        open.addAll(run.pod().spec().hostPorts());
      }
      return open.toArray(new HostPort[0]);
    }

    @Override
    public int room(NodeState node) {
      return 1;
    }

    @Override
    public boolean countRefusalsAfter(
        DeltaState cluster, int[] copies, BitSet slots, ReasonCounts counts) {
      BitSet refused = new BitSet();
      for (int slot = slots.nextSetBit(0); slot >= 0; slot = slots.nextSetBit(slot + 1)) {
        refused.set(slot, copies[slot] > 0 || !accepts(requireNonNull(cluster.at(slot))));
      }
      counts.refuse(refused, reasons, slots);
      return true;
    }
  }
}
