package dev.headroom.predicates.internal.plugins.resources;

import dev.headroom.core.Pod;
import dev.headroom.predicates.internal.contract.Amounts;
import dev.headroom.snapshot.internal.index.ClusterIndex;
import dev.headroom.snapshot.internal.index.Indexes;
import dev.headroom.snapshot.internal.nodes.NodeState;
import dev.headroom.snapshot.internal.nodes.PodRun;
import dev.headroom.snapshot.internal.state.DeltaState;
import it.unimi.dsi.fastutil.longs.LongArrays;

/** What the scores read of one resource on a node. As it stands, it asks the node and its pods. */
class ScoredAmounts {
  final String resource;

  private ScoredAmounts(String resource) {
    this.resource = resource;
  }

  static ScoredAmounts of(String resource, Indexes cluster) {
    return cluster instanceof DeltaState
        ? cluster.index(new Of(resource))
        : new ScoredAmounts(resource);
  }

  long allocatable(NodeState node) {
    return node.node().allocatable().get(resource);
  }

  /** Returns the requests, with containers that ask for no CPU or memory charged a little. */
  long floored(NodeState node) {
    long sum = 0;
    for (PodRun run = node.newest(); run != null; run = run.older()) {
      sum =
          Amounts.sum(
              sum,
              Amounts.product(run.pod().spec().scoredRequests(true).get(resource), run.count()));
    }
    return sum;
  }

  private record Of(String resource) implements ClusterIndex.Key<BySlot> {
    @Override
    public BySlot create() {
      return new BySlot(resource);
    }
  }

  /** The same in columns, so that scoring many nodes visits none. */
  private static final class BySlot extends ScoredAmounts implements ClusterIndex {
    private long[] allocatable = {};
    private long[] floored = {};

    BySlot(String resource) {
      super(resource);
    }

    @Override
    long allocatable(NodeState node) {
      return allocatable[node.slot()];
    }

    /** The snapshot keeps a node's requests within a long, but their floors can carry them past. */
    @Override
    long floored(NodeState node) {
      long sum = floored[node.slot()];
      return sum < 0 ? Long.MAX_VALUE : sum;
    }

    @Override
    public void nodeChanged(NodeState node, int sign) {
      allocatable = LongArrays.grow(allocatable, node.slot() + 1);
      floored = LongArrays.grow(floored, node.slot() + 1);
      allocatable[node.slot()] = super.allocatable(node);
    }

    @Override
    public void podsChanged(NodeState node, Pod pod, int count) {
      floored[node.slot()] += count * pod.spec().scoredRequests(true).get(resource);
    }
  }
}
