package dev.headroom.estimator.fleet;

import dev.headroom.core.ClusterObjects;
import dev.headroom.core.NodeLoad;
import dev.headroom.snapshot.ClusterView;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A mirror's objects, with the load reports matched to its pods. See {@link NodeLoad#among}. For
 * the writer alone.
 */
final class MirroredLoad {
  private ClusterObjects given = ClusterObjects.NONE;
  private boolean changed;
  private final Set<String> unmatched = new HashSet<>();

  /** The reports that have lost some shares, by node. */
  private final Map<String, NodeLoad> matched = new HashMap<>();

  /** O(1), or O(reports) if one of them has changed. */
  @SuppressWarnings("ReferenceEquality") // An unchanged kind keeps its list.
  void setObjects(ClusterObjects objects) {
    List<NodeLoad> reports = objects.list(NodeLoad.class);
    if (reports != given.list(NodeLoad.class)) {
      unmatched.addAll(matched.keySet());
      reports.stream()
          .filter(each -> each != given.find(NodeLoad.class, each.name()).orElse(null))
          .forEach(each -> unmatched.add(each.name()));
    }
    changed |= objects != given;
    given = objects;
  }

  boolean hasReports() {
    return !given.list(NodeLoad.class).isEmpty();
  }

  void podsChanged(String node) {
    if (given.find(NodeLoad.class, node).isPresent()) {
      unmatched.add(node);
    }
  }

  /** Returns the objects for a cluster's present pods, or null if they are as at the last call. */
  @Nullable ClusterObjects changedAmong(ClusterView cluster) {
    for (String name : unmatched) {
      NodeLoad report = given.find(NodeLoad.class, name).orElse(null);
      NodeLoad kept =
          report == null
              ? null
              : cluster.node(name).map(node -> report.among(node.pods())).orElse(report);
      changed |=
          (kept == null || kept.equals(report))
              ? matched.remove(name) != null
              : !kept.equals(matched.put(name, kept));
    }
    unmatched.clear();
    if (!changed) {
      return null;
    }
    changed = false;
    return matched.isEmpty() ? given : given.toBuilder().addAll(matched.values()).build();
  }
}
