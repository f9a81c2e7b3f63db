package dev.headroom.predicates.internal.plugins.volumes;

import dev.headroom.core.ClusterObjects;
import dev.headroom.core.Pod;
import dev.headroom.snapshot.internal.index.ClusterIndex;
import dev.headroom.snapshot.internal.nodes.NodeState;
import dev.headroom.snapshot.internal.state.DeltaState;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.BitSet;

/** How many more volumes one driver can attach in each slot. It catches up when it is read. */
final class AttachmentsLeft implements ClusterIndex {
  /** What is left where the driver has no limit. */
  static final int ANY_NUMBER = Integer.MAX_VALUE;

  private record Of(String driver) implements Key<AttachmentsLeft> {
    @Override
    public AttachmentsLeft create() {
      return new AttachmentsLeft();
    }
  }

  private final BitSet stale = new BitSet();
  private int[] left = {};
  private ClusterObjects objects = ClusterObjects.NONE;

  /** Returns the numbers by slot, for reading until the next change. */
  static int[] bySlot(String driver, DeltaState cluster) {
    return cluster.index(new Of(driver)).caughtUp(driver, cluster);
  }

  private int[] caughtUp(String driver, DeltaState cluster) {
    int limit = cluster.slotLimit();
    if (!objects.equals(cluster.objects())) {
      objects = cluster.objects();
      stale.set(0, limit);
    }
    left = IntArrays.grow(left, limit);
    for (int slot = stale.nextSetBit(0);
        slot >= 0 && slot < limit;
        slot = stale.nextSetBit(slot + 1)) {
      NodeState node = cluster.at(slot);
      Integer most = node == null ? null : node.node().volumeLimits().get(driver);
      left[slot] =
          node == null || most == null
              ? ANY_NUMBER
              : most - Attachments.on(node, objects).total.getInt(driver);
    }
    stale.clear();
    return left;
  }

  @Override
  public void nodeChanged(NodeState node, int sign) {
    stale.set(node.slot());
  }

  @Override
  public void podsChanged(NodeState node, Pod pod, int count) {
    if (!pod.spec().volumes().isEmpty()) {
      stale.set(node.slot());
    }
  }
}
