package dev.headroom.predicates.internal.plugins.images;

import dev.headroom.core.Features;
import dev.headroom.core.Pod;
import dev.headroom.core.PodImages;
import dev.headroom.predicates.ExtensionPoint;
import dev.headroom.predicates.internal.contract.Amounts;
import dev.headroom.predicates.internal.contract.IncrementalPlugin;
import dev.headroom.predicates.internal.contract.Scorer;
import dev.headroom.predicates.internal.contract.Signature;
import dev.headroom.snapshot.internal.index.Indexes;
import dev.headroom.snapshot.internal.nodes.NodeState;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Prefers the nodes that already hold a pod's images. Each image counts by its size, times the
 * share of all nodes that hold it. Mirrors kube-scheduler's {@code plugins/imagelocality}.
 */
public final class ImageLocality extends IncrementalPlugin {
  private static final long LEAST_BYTES = 23L << 20;
  private static final long MOST_BYTES_EACH = 1000L << 20;
  private static final int COUNTS_VOLUMES_SINCE = 36;

  private record Held(long id, double share) {}

  /** All that a pod's scores depend on, beside the node. */
  private record Wanted(List<Held> images, int containers) {
    static final Wanted NOTHING = new Wanted(List.of(), 0);

    long score(NodeState node) {
      long sum = 0;
      for (int i = 0; i < images.size(); i++) {
        Held image = images.get(i);
        sum = Amounts.sum(sum, (long) (node.node().imageBytes(image.id()) * image.share()));
      }
      long most = MOST_BYTES_EACH * containers;
      return Amounts.percent(Math.max(0, Math.min(sum, most) - LEAST_BYTES), most - LEAST_BYTES);
    }
  }

  public ImageLocality() {
    super("ImageLocality", false, 1);
  }

  /** Where no node holds any of its images, the pod scores 0 everywhere, and is skipped. */
  @Override
  public @Nullable Scorer preScore(Pod pod, Indexes cluster) {
    Wanted wanted = wanted(pod, cluster);
    return wanted.equals(Wanted.NOTHING) ? null : Scorer.local(wanted::score);
  }

  @Override
  public Signature signature(ExtensionPoint point, List<Pod> samples, Indexes cluster) {
    return ImageCounts.in(cluster).nodes().isEmpty()
        ? Signature.NONE
        : new Signature(Set.of(), pod -> wanted(pod, cluster), false);
  }

  private static Wanted wanted(Pod pod, Indexes cluster) {
    PodImages images = pod.images();
    if (images.containers().isEmpty()) {
      return Wanted.NOTHING;
    }
    ImageCounts counts = ImageCounts.in(cluster);
    if (counts.nodes().isEmpty()) {
      return Wanted.NOTHING;
    }
    List<Long> ids = new ArrayList<>(images.containers());
    if (Features.of(cluster.objects()).minor() >= COUNTS_VOLUMES_SINCE) {
      ids.addAll(images.volumes());
    }
    List<Held> held = new ArrayList<>();
    for (long id : ids) {
      int nodes = counts.nodes().get(id);
      if (nodes > 0) {
        held.add(new Held(id, (double) nodes / cluster.nodeCount()));
      }
    }
    return held.isEmpty() ? Wanted.NOTHING : new Wanted(held, images.containers().size());
  }
}
