package dev.headroom.kubernetes.internal.decode;

import dev.headroom.core.ClusterObjects;
import dev.headroom.core.DaemonSet;
import dev.headroom.core.Pod;
import dev.headroom.core.StorageClass;
import dev.headroom.core.Workload;
import dev.headroom.kubernetes.internal.syntax.Value;
import java.util.Collection;
import java.util.List;

/** Completes the objects that depend on others, once all have been read. */
final class Joins {
  private Joins() {}

  /**
   * Gives classes their room and budgets their allowance, and admits DaemonSets.
   *
   * @param added the workloads that came with the objects
   */
  static ClusterObjects complete(ClusterObjects read, Collection<Pod> pods, List<Workload> added) {
    ClusterObjects.Builder joined = read.toBuilder();
    for (StorageClass each : read.list(StorageClass.class)) {
      joined.add(Csi.joined(each, read));
    }
    Templates templates = new Templates(read);
    for (Controllers.DaemonManifest each : read.list(Controllers.DaemonManifest.class)) {
      Value object = each.object();
      joined.add(new DaemonSet(templates.pod(object, object.get("spec").get("template"))));
      joined.remove(each.getClass(), each.namespace(), each.name());
    }
    List<BudgetRule> rules = read.list(BudgetRule.class);
    if (!rules.isEmpty()) {
      PodsByLabel index = new PodsByLabel(pods);
      for (BudgetRule rule : rules) {
        joined.add(rule.among(index, added));
        joined.remove(rule.getClass(), rule.namespace(), rule.name());
      }
    }
    TemplateMatch.join(read, joined);
    Metrics.join(read, pods, joined);
    return joined.build();
  }
}
