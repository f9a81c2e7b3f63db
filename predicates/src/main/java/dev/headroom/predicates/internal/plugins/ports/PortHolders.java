package dev.headroom.predicates.internal.plugins.ports;

import dev.headroom.core.HostPort;
import dev.headroom.core.Pod;
import dev.headroom.snapshot.internal.index.ClusterIndex;
import dev.headroom.snapshot.internal.index.Indexes;
import dev.headroom.snapshot.internal.nodes.NodeState;
import it.unimi.dsi.fastutil.ints.Int2IntOpenHashMap;
import it.unimi.dsi.fastutil.ints.IntIterator;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The nodes on which each host port is open, so that counting need not visit the others. */
final class PortHolders implements ClusterIndex {
  private static final Key<PortHolders> KEY = PortHolders::new;

  /** By number, and then by address and protocol too: how many pods hold it in each slot. */
  private final Map<Integer, Map<HostPort, Int2IntOpenHashMap>> holders = new HashMap<>();

  /** Returns the slots on which some open port conflicts with a wanted one, as a new set. */
  static BitSet against(List<HostPort> wanted, Indexes cluster) {
    PortHolders index = cluster.index(KEY);
    BitSet slots = new BitSet();
    for (HostPort port : wanted) {
      index
          .holders
          .getOrDefault(port.port(), Map.of())
          .forEach(
              (open, bySlot) -> {
                if (port.conflictsWith(open)) {
                  for (IntIterator each = bySlot.keySet().iterator(); each.hasNext(); ) {
                    slots.set(each.nextInt());
                  }
                }
              });
    }
    return slots;
  }

  @Override
  public void nodeChanged(NodeState node, int sign) {}

  @Override
  public void podsChanged(NodeState node, Pod pod, int count) {
    List<HostPort> ports = pod.spec().hostPorts();
    for (int i = 0; i < ports.size(); i++) {
      HostPort port = ports.get(i);
      Map<HostPort, Int2IntOpenHashMap> alike =
          holders.computeIfAbsent(port.port(), unused -> new HashMap<>(2));
      Int2IntOpenHashMap bySlot = alike.computeIfAbsent(port, unused -> new Int2IntOpenHashMap(1));
      if (bySlot.addTo(node.slot(), count) + count == 0) {
        bySlot.remove(node.slot());
      }
      if (bySlot.isEmpty()) {
        alike.remove(port);
        holders.remove(port.port(), Map.of());
      }
    }
  }
}
