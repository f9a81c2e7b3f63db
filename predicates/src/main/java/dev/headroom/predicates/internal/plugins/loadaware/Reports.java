package dev.headroom.predicates.internal.plugins.loadaware;

import dev.headroom.core.Node;
import dev.headroom.core.NodeLoad;
import dev.headroom.core.Pod;
import dev.headroom.core.Resources;
import dev.headroom.snapshot.internal.nodes.NodeState;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One cluster's load reports, as one plugin reads them. It keys what the nodes memoise. */
final class Reports {
  /** A node that does not exist yet uses nothing but what its pods are estimated to. */
  static final NodeLoad IDLE = NodeLoad.of("", Instant.EPOCH, Resources.NONE);

  record PodName(String namespace, String name) {}

  private final LoadSettings settings;
  private final Map<String, NodeLoad> byNode = new HashMap<>();
  private final Map<PodName, Resources> byPod = new HashMap<>();

  Reports(LoadSettings settings, List<NodeLoad> reports) {
    this.settings = settings;
    for (NodeLoad report : reports) {
      byNode.put(report.name(), report);
      for (NodeLoad.PodUsage pod : report.pods()) {
        byPod.merge(new PodName(pod.namespace(), pod.name()), pod.usage(), Resources::max);
      }
    }
  }

  LoadSettings settings() {
    return settings;
  }

  @Nullable NodeLoad of(Node node) {
    return node.annotations().containsKey(NodeState.SIMULATED) ? IDLE : byNode.get(node.name());
  }

  @SuppressWarnings("ReferenceEquality") // A real report may be equal to it.
  boolean hasExpired(NodeLoad report, Instant now) {
    return report != IDLE && settings.expiry().hasPassed(report, now);
  }

  /** Returns the load on a node that has a report. O(its pods) once for each version of it. */
  NodeUsage usageOf(NodeState node) {
    return node.memo(this, NodeUsage.class, version -> new NodeUsage(version, this));
  }

  /**
   * Returns what a pod adds to a node that has not measured it: its estimate, or what it was
   * measured to use elsewhere where that is more. A DaemonSet's pods do not move.
   */
  long[] broughtBy(Pod pod) {
    long[] amounts = settings.estimate(pod);
    Resources measured =
        pod.isDaemon() ? null : byPod.get(new PodName(pod.namespace(), pod.name()));
    if (measured != null) {
      Arrays.setAll(amounts, i -> Math.max(amounts[i], measured.get(settings.tracked().get(i))));
    }
    return amounts;
  }
}
