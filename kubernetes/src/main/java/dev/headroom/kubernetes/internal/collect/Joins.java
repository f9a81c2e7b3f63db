package dev.headroom.kubernetes.internal.collect;

import dev.headroom.core.ClusterObjects;
import dev.headroom.core.Node;
import dev.headroom.core.Pod;
import dev.headroom.core.StorageClass;
import dev.headroom.core.Workload;
import dev.headroom.kubernetes.internal.decode.devices.DeviceJoins;
import dev.headroom.kubernetes.internal.decode.nodes.Metrics;
import dev.headroom.kubernetes.internal.decode.policy.BudgetRule;
import dev.headroom.kubernetes.internal.decode.policy.PodsByLabel;
import dev.headroom.kubernetes.internal.decode.policy.PriorityClass;
import dev.headroom.kubernetes.internal.decode.storage.Csi;
import dev.headroom.kubernetes.internal.decode.workloads.ControllerManifest;
import dev.headroom.kubernetes.internal.decode.workloads.Controllers;
import dev.headroom.kubernetes.internal.decode.workloads.TemplateMatch;
import dev.headroom.kubernetes.internal.pools.PoolSpec;
import java.util.Collection;
import java.util.List;

/** Completes what depends on other objects, for files and for the watch alike. */
public final class Joins {
  private Joins() {}

  /**
   * Gives classes their room, budgets their allowance and nodes their load, and admits templates.
   *
   * @param added the workloads that came with the objects
   */
  static ClusterObjects complete(ClusterObjects given, Collection<Pod> pods, List<Workload> added) {
    ClusterObjects read = TemplateMatch.join(given);
    ClusterObjects.Builder joined = read.toBuilder();
    for (StorageClass each : read.list(StorageClass.class)) {
      joined.add(Csi.joined(each, read));
    }

    for (Controllers.DaemonManifest each : read.list(Controllers.DaemonManifest.class)) {
      joined.add(each.joined(read));
      joined.remove(each.getClass(), each.namespace(), each.name());
    }
    ControllerManifest.join(read, joined);
    List<BudgetRule> rules = read.list(BudgetRule.class);
    if (!rules.isEmpty()) {
      PodsByLabel index = new PodsByLabel(pods);
      for (BudgetRule rule : rules) {
        joined.add(rule.among(index, added));
        joined.remove(rule.getClass(), rule.namespace(), rule.name());
      }
    }
    Metrics.join(read, pods, joined);
    return joined.build();
  }

  /** Returns a node with what its storage and device drivers report, and its pool expects. */
  public static Node node(Node node, ClusterObjects objects) {
    return DeviceJoins.node(Csi.joined(PoolSpec.joined(node, objects), objects), objects);
  }

  /** Returns a pod with its class's priority, if it has only the class's name. */
  public static Pod pod(Pod pod, ClusterObjects objects) {
    if (pod.spec().priority() != 0 || pod.spec().priorityClassName().isEmpty()) {
      return pod;
    }
    return PriorityClass.find(objects, pod.spec().priorityClassName())
        .filter(found -> found.value() != 0)
        .map(found -> pod.toBuilder().editSpec(spec -> spec.priority(found.value())).build())
        .orElse(pod);
  }
}
