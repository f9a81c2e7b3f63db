package dev.headroom.estimator.fixes;

import dev.headroom.core.GangMember;
import dev.headroom.core.Pod;
import dev.headroom.core.Workload;
import dev.headroom.estimator.internal.lifecycle.PodLifecycle;
import dev.headroom.estimator.internal.scheduling.Gang;
import dev.headroom.estimator.scaleup.ScaleUpPlanner;
import dev.headroom.estimator.scaleup.ScaleUpRequest;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A pod that wants a node.
 *
 * @param members the pods that must be placed with it, itself first
 * @param exists whether they have been created, so that quotas count them
 */
record Applicant(Pod pod, List<Pod> members, boolean exists) {

  static List<Applicant> all(List<Pod> pods, ScaleUpRequest context) {
    Map<Gang.Id, List<Pod>> waiting = new HashMap<>();
    for (Pod pod : context.pods()) {
      if (GangMember.of(pod) != null && !PodLifecycle.isGated(pod)) {
        waiting.computeIfAbsent(Gang.Id.of(pod), unused -> new ArrayList<>()).add(pod);
      }
    }
    Set<Pod> templates = new HashSet<>();
    context.workloads().forEach(workload -> templates.add(workload.template()));
    List<Applicant> all = new ArrayList<>();
    for (Pod pod : pods) {
      boolean exists = !templates.contains(pod);
      List<Pod> members = new ArrayList<>(List.of(pod));
      if (GangMember.of(pod) != null) {
        members.addAll(
            exists
                ? waiting.getOrDefault(Gang.Id.of(pod), List.of()).stream()
                    .filter(other -> !other.equals(pod))
                    .toList()
                : othersInFirstGang(pod, context.workloads()));
      }
      all.add(new Applicant(pod, members, exists));
    }
    return all;
  }

  /** A template stands for its workload's first replica. */
  private static List<Pod> othersInFirstGang(Pod template, List<Workload> workloads) {
    List<Pod> others = new ArrayList<>();
    for (Workload workload : workloads) {
      GangMember member = GangMember.of(workload.template());
      if (member != null && Gang.Id.of(workload.template()).equals(Gang.Id.of(template))) {
        workload.pods().stream()
            .limit(member.perGang() == 0 ? ScaleUpPlanner.MAX_REPLICAS : member.perGang())
            .skip(workload.template().equals(template) ? 1 : 0)
            .forEach(others::add);
      }
    }
    return others;
  }

  boolean isGang() {
    return GangMember.of(pod) != null;
  }

  /** Returns the members once the pod has changed, as do those of the same template. */
  List<Pod> with(Pod changed) {
    List<Pod> all = new ArrayList<>(members);
    all.replaceAll(
        each ->
            each.spec().equals(pod.spec()) ? each.toBuilder().spec(changed.spec()).build() : each);
    all.set(0, changed);
    return all;
  }
}
