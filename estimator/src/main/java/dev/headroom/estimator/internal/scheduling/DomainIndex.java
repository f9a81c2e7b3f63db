package dev.headroom.estimator.internal.scheduling;

import dev.headroom.snapshot.internal.index.ClusterIndex;
import dev.headroom.snapshot.internal.nodes.NodeState;
import it.unimi.dsi.fastutil.ints.IntOpenHashSet;
import it.unimi.dsi.fastutil.ints.IntSet;
import it.unimi.dsi.fastutil.ints.IntSets;
import java.util.NavigableMap;
import java.util.TreeMap;

/** The slots of the nodes with each value of one label, so that a gang looks at one domain only. */
final class DomainIndex implements ClusterIndex {
  private record Of(String key) implements Key<DomainIndex> {
    @Override
    public DomainIndex create() {
      return new DomainIndex(key);
    }
  }

  private final String key;
  private final NavigableMap<String, IntSet> slots = new TreeMap<>();

  private DomainIndex(String key) {
    this.key = key;
  }

  /** Returns the index, which is good until the next PreFilter. */
  static DomainIndex of(Simulation simulation, String key) {
    return simulation.state().index(new Of(key));
  }

  @Override
  public boolean followsPods() {
    return false;
  }

  @Override
  public void nodeChanged(NodeState node, int sign) {
    String domain = node.label(key);
    if (domain != null) {
      IntSet own = slots.computeIfAbsent(domain, unused -> new IntOpenHashSet(4));
      if (sign > 0) {
        own.add(node.slot());
      } else if (own.remove(node.slot()) && own.isEmpty()) {
        slots.remove(domain);
      }
    }
  }

  int size() {
    return slots.size();
  }

  /** Returns the first domain by name from one on, going round; there must be one. */
  String from(String domain, boolean inclusive) {
    String next = inclusive ? slots.ceilingKey(domain) : slots.higherKey(domain);
    return next == null ? slots.firstKey() : next;
  }

  int[] slots(String domain) {
    return slots.getOrDefault(domain, IntSets.EMPTY_SET).toIntArray();
  }
}
