package dev.headroom.snapshot.internal.index;

import dev.headroom.core.Node;
import dev.headroom.snapshot.internal.nodes.NodeState;
import java.util.BitSet;
import java.util.function.Predicate;

/** The slots of the nodes that fail a test. */
public record Rejections(Predicate<Node> test, BitSet slots) implements ClusterIndex {
  /** The test must have value equality. */
  public record Of(Predicate<Node> test) implements Key<Rejections> {
    @Override
    public Rejections create() {
      return new Rejections(test, new BitSet());
    }
  }

  @Override
  public void nodeChanged(NodeState node, int sign) {
    if (sign < 0) {
      slots.clear(node.slot());
    } else if (!test.test(node.node())) {
      slots.set(node.slot());
    }
  }

  @Override
  public boolean followsPods() {
    return false;
  }
}
