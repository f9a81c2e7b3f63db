package dev.headroom.predicates.internal;

import dev.headroom.core.Node;
import dev.headroom.snapshot.internal.DeltaState;
import dev.headroom.snapshot.internal.NodeState;
import java.util.BitSet;
import java.util.function.Predicate;

/**
 * A rule that reads the node but not its pods, so the snapshot can index the nodes that fail it.
 */
public final class NodeRule extends FixedReasonRule {
  private final Predicate<Node> test;

  /** The test must have value equality, since it keys an index. */
  public NodeRule(Predicate<Node> test, String reason) {
    super(reason);
    this.test = test;
  }

  @Override
  public boolean accepts(NodeState node) {
    return test.test(node.node());
  }

  BitSet rejected(DeltaState cluster) {
    return cluster.rejectedBy(test);
  }

  @Override
  void countRefusals(DeltaState cluster, BitSet slots, ReasonCounts counts) {
    counts.refuse(rejected(cluster), reasons, slots);
  }

  @Override
  public boolean countRefusalsAfter(
      DeltaState cluster, int[] copies, BitSet slots, ReasonCounts counts) {
    countRefusals(cluster, slots, counts);
    return true;
  }

  @Override
  public void limit(DeltaState cluster, int[] room) {
    BitSet rejected = rejected(cluster);
    for (int slot = rejected.nextSetBit(0); slot >= 0; slot = rejected.nextSetBit(slot + 1)) {
      room[slot] = 0;
    }
  }
}
