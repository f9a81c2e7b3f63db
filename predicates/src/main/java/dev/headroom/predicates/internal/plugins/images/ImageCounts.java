package dev.headroom.predicates.internal.plugins.images;

import dev.headroom.core.Image;
import dev.headroom.snapshot.internal.index.ClusterIndex;
import dev.headroom.snapshot.internal.index.Indexes;
import dev.headroom.snapshot.internal.nodes.NodeState;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;

/** How many nodes hold each image. */
record ImageCounts(Long2IntOpenHashMap nodes) implements ClusterIndex {
  private record Of() implements Key<ImageCounts> {
    @Override
    public ImageCounts create() {
      return new ImageCounts(new Long2IntOpenHashMap());
    }
  }

  static ImageCounts in(Indexes cluster) {
    return cluster.index(new Of());
  }

  @Override
  public void nodeChanged(NodeState node, int sign) {
    for (Image image : node.node().images()) {
      if (nodes.addTo(image.id(), sign) + sign == 0) {
        nodes.remove(image.id());
      }
    }
  }

  @Override
  public boolean followsPods() {
    return false;
  }
}
