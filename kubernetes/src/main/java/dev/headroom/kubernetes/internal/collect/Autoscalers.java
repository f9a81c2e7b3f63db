package dev.headroom.kubernetes.internal.collect;

import dev.headroom.core.Owner;
import dev.headroom.kubernetes.internal.decode.workloads.ManifestIndex;
import dev.headroom.kubernetes.internal.decode.workloads.RunningPods;
import dev.headroom.kubernetes.internal.decode.workloads.WorkloadKind;
import dev.headroom.kubernetes.internal.syntax.Value;
import dev.headroom.kubernetes.internal.syntax.Values;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Raises the counts of workloads to the minimums of the autoscalers beside them. */
final class Autoscalers {
  private record Target(String namespace, Owner workload) {}

  private record Autoscaler(Value object, WorkloadKind kind) {}

  private final ManifestIndex manifests;
  private final Map<Target, List<Autoscaler>> byTarget = new LinkedHashMap<>();
  private final Set<Target> found = new HashSet<>();

  Autoscalers(ManifestIndex manifests) {
    this.manifests = manifests;
  }

  /** Takes an object, if it is an autoscaler. */
  void offer(Value object, WorkloadKind kind) {
    Owner workload = kind.target(object, manifests);
    if (workload != null) {
      byTarget
          .computeIfAbsent(new Target(object.namespace(), workload), unused -> new ArrayList<>())
          .add(new Autoscaler(object, kind));
    }
  }

  /** Returns a workload with the count that its autoscalers would write to a field of its spec. */
  Value scaled(Value workload, String field) {
    Owner self =
        new Owner(workload.get("kind").text(), workload.get("metadata").get("name").text());
    Target target = new Target(workload.namespace(), self);
    List<Autoscaler> autoscalers = byTarget.get(target);
    if (autoscalers == null) {
      return workload;
    }
    found.add(target);
    int count = workload.get("spec").get(field).integer(1, 0, Integer.MAX_VALUE);
    for (Autoscaler each : autoscalers) {
      count = each.kind().scaled(each.object(), manifests, count);
    }
    return Values.with(workload, Values.text(workload, String.valueOf(count)), "spec", field);
  }

  /** Warns of those that want more pods of a workload which is not among the manifests. */
  void warnOfUnmet(RunningPods running) {
    byTarget.forEach(
        (target, autoscalers) -> {
          for (Autoscaler each : found.contains(target) ? List.<Autoscaler>of() : autoscalers) {
            int present = running.of(target.namespace(), target.workload());
            // At 0 an autoscaler may be switched off, but these pods may also just be unknown.
            int wanted = each.kind().scaled(each.object(), manifests, Math.max(present, 1));
            if (wanted > present) {
              each.object()
                  .unsimulated(
                      ("wants at least " + wanted + " of " + target.workload())
                          + (", which has "
                              + present
                              + " in the cluster and is not among the manifests"));
            }
          }
        });
  }
}
