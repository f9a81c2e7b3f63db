package dev.headroom.predicates.internal.contract;

import dev.headroom.core.Node;
import dev.headroom.snapshot.internal.index.Indexes;
import dev.headroom.snapshot.internal.nodes.NodeState;
import dev.headroom.snapshot.internal.state.DeltaState;
import java.util.BitSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A test of the node without its pods, so the snapshot can index the nodes that fail it. */
public final class NodeConstraint extends Constraint implements BulkCounting {
  /** Finding the index costs about as much as testing a few nodes. */
  private static final int NODES_PER_LOOK = 32;

  private final Predicate<Node> test;
  private final @Nullable DeltaState state;
  private @Nullable BitSet rejected;
  private int version;
  private int asked;

  /** The test must have value equality, since it keys an index. */
  public NodeConstraint(Predicate<Node> test, String reason) {
    this(test, reason, null);
  }

  /**
   * Makes one for a single pod's check, which reads the cluster's index of the test if it has one.
   */
  public NodeConstraint(Predicate<Node> test, String reason, @Nullable Indexes cluster) {
    super(Reads.NODE, reason);
    this.test = test;
    this.state = cluster instanceof DeltaState delta ? delta : null;
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // Only the cluster's own version of a node is indexed.
  public boolean accepts(NodeState node) {
    if (state == null) {
      return test.test(node.node());
    }
    if (++asked % NODES_PER_LOOK == 0 && (rejected == null || version != state.version())) {
      rejected = state.knownRejections(test);
      version = state.version();
    }
    int slot = node.slot();
    if (rejected == null || version != state.version()) {
      return test.test(node.node());
    }
    boolean indexed = slot >= 0 && slot < state.slotLimit() && state.at(slot) == node;
    return indexed ? !rejected.get(slot) : test.test(node.node());
  }

  @Override
  public BulkCounting bulk() {
    return this;
  }

  @Override
  public Predicate<Node> nodeTest() {
    return test;
  }

  @Override
  public boolean refusalsAfter(DeltaState cluster, int[] copies, BitSet slots, Refusals into) {
    into.add(cluster.rejectedBy(test), reasons);
    return true;
  }

  @Override
  public boolean limit(DeltaState cluster, int[] room) {
    BitSet failing = cluster.rejectedBy(test);
    for (int slot = failing.nextSetBit(0); slot >= 0; slot = failing.nextSetBit(slot + 1)) {
      room[slot] = 0;
    }
    return true;
  }
}
