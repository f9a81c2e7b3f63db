package dev.headroom.predicates.internal.filters;

import dev.headroom.core.ClusterObjects;
import dev.headroom.core.Pod;
import dev.headroom.predicates.PreFilterResult;
import dev.headroom.predicates.internal.FixedReasonRule;
import dev.headroom.predicates.internal.NativePlugin;
import dev.headroom.snapshot.internal.Indexes;
import dev.headroom.snapshot.internal.NodeState;
import java.util.Map;

/** Keeps a node within the number of volumes that each CSI driver can attach to it. */
final class NodeVolumeLimits extends NativePlugin {
  NodeVolumeLimits() {
    super("NodeVolumeLimits");
  }

  @Override
  public PreFilterResult preFilter(Pod pod, Indexes cluster) {
    if (pod.spec().volumes().isEmpty()) {
      return PreFilterResult.skip();
    }
    Attachments needed = Attachments.of(pod, cluster.objects());
    return needed.total.isEmpty()
        ? PreFilterResult.skip()
        : PreFilterResult.filterWith(new WithinLimits(needed, cluster.objects()));
  }

  private static final class WithinLimits extends FixedReasonRule {
    private final Attachments needed;
    private final ClusterObjects objects;

    WithinLimits(Attachments needed, ClusterObjects objects) {
      super("node(s) exceed max volume count");
      this.needed = needed;
      this.objects = objects;
    }

    @Override
    public boolean accepts(NodeState node) {
      return room(node) > 0;
    }

    @Override
    public int room(NodeState node) {
      int room = UNLIMITED;
      for (Map.Entry<String, Integer> limit : node.node().volumeLimits().entrySet()) {
        String driver = limit.getKey();
        if (needed.total.containsKey(driver)) {
          Attachments attached =
              node.memo(objects, Attachments.class, state -> Attachments.on(state, objects));
          int once = 0;
          for (Attachments.Volume volume : needed.shared) {
            once += volume.driver().equals(driver) && !attached.shared.contains(volume) ? 1 : 0;
          }
          int left = limit.getValue() - attached.total.getInt(driver) - once;
          int perCopy = needed.fresh.getInt(driver);
          if (left < 0 && once + perCopy > 0) {
            return 0;
          }
          room = perCopy == 0 ? room : Math.min(room, left / perCopy);
        }
      }
      return room;
    }
  }
}
