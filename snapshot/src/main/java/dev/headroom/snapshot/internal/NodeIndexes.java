package dev.headroom.snapshot.internal;

import dev.headroom.core.Node;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Indexes over nodes' labels and taints, each built when first asked for and then kept current. */
final class NodeIndexes {
  private static final int MAX_INDEXES = 512;

  /** Keeps small clusters from rebuilding their indexes all the time. */
  private static final int MIN_IDLE_CHANGES = 256;

  abstract static class Index {
    private int changesSinceUse;

    abstract void nodeChanged(NodeState node, int change);
  }

  private static final class Rejections extends Index {
    private final Predicate<Node> test;
    private final BitSet slots = new BitSet();

    Rejections(Predicate<Node> test) {
      this.test = test;
    }

    @Override
    void nodeChanged(NodeState node, int change) {
      if (!test.test(node.node())) {
        slots.set(node.slot(), change > 0);
      }
    }
  }

  private record TopologyKey(String key, NodeScope scope) {}

  private final NodeTable nodes;
  private final Map<TopologyKey, Topology> topologies = new HashMap<>();
  private final Map<Predicate<Node>, Rejections> rejections = new HashMap<>();
  private final List<Index> all = new ArrayList<>();
  private int changesSinceTrim;

  NodeIndexes(NodeTable nodes) {
    this.nodes = nodes;
  }

  Topology topology(String key, NodeScope scope) {
    return used(
        topologies.computeIfAbsent(
            new TopologyKey(key, scope), unused -> built(new Topology(key, scope))));
  }

  BitSet rejectedBy(Predicate<Node> test) {
    return used(rejections.computeIfAbsent(test, unused -> built(new Rejections(test)))).slots;
  }

  private <T extends Index> T built(T index) {
    for (NodeState node : nodes.list()) {
      index.nodeChanged(node, 1);
    }
    all.add(index);
    return index;
  }

  private static <T extends Index> T used(T index) {
    ((Index) index).changesSinceUse = 0;
    return index;
  }

  void nodeChanged(NodeState node, int change) {
    changesSinceTrim++;
    for (int i = 0; i < all.size(); i++) {
      all.get(i).changesSinceUse++;
      all.get(i).nodeChanged(node, change);
    }
  }

  /** Drops each index that has cost more to keep since its last use than it would to rebuild. */
  boolean trim() {
    boolean overfull = all.size() > MAX_INDEXES;
    if (!overfull && changesSinceTrim < MIN_IDLE_CHANGES) {
      return false;
    }
    changesSinceTrim = 0;
    Predicate<Index> idle =
        index -> overfull || index.changesSinceUse > nodes.count() + MIN_IDLE_CHANGES;
    topologies.values().removeIf(idle);
    rejections.values().removeIf(idle);
    return all.removeIf(idle);
  }
}
