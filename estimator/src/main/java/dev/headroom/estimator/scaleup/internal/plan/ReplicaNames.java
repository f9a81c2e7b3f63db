package dev.headroom.estimator.scaleup.internal.plan;

import dev.headroom.core.Pod;
import dev.headroom.core.Workload;
import dev.headroom.snapshot.ClusterView;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Numbers each workload's replicas after every pod that already has its name and a number. */
final class ReplicaNames {
  private static final Pattern NUMBERED = Pattern.compile("(.+)-(0|[1-9][0-9]{0,17})");

  /** By workload id: the first number that is free. */
  private final Map<String, Long> next = new HashMap<>();

  /** The workloads' ids that are some pod's id as they stand. */
  private final Set<String> taken = new HashSet<>();

  private ReplicaNames() {}

  /**
   * Returns the pods of each workload that has any. O(the cluster's pods), unless there are none.
   */
  static List<List<Pod>> podsOf(List<Workload> all, List<Pod> pending, ClusterView cluster) {
    List<Workload> workloads = all.stream().filter(w -> w.replicas() > 0).toList();
    if (workloads.isEmpty()) {
      return List.of();
    }
    ReplicaNames names = new ReplicaNames();
    workloads.forEach(workload -> names.next.put(workload.id(), 0L));
    cluster.nodes().forEach(node -> node.pods().forEach(names::reserve));
    cluster.nominatedPods().forEach(names::reserve);
    pending.forEach(names::reserve);
    List<Boolean> keepsName = workloads.stream().map(names::reserveIfBare).toList();
    return IntStream.range(0, workloads.size())
        .mapToObj(i -> keepsName.get(i) ? workloads.get(i).pods() : names.number(workloads.get(i)))
        .toList();
  }

  private void reserve(Pod pod) {
    String id = pod.id();
    if (next.containsKey(id)) {
      taken.add(id);
    }
    if (next.containsKey(id.substring(0, Math.max(0, id.lastIndexOf('-'))))) {
      Matcher numbered = NUMBERED.matcher(id);
      if (numbered.matches()) {
        next.merge(numbered.group(1), Long.parseLong(numbered.group(2)) + 1, Math::max);
      }
    }
  }

  private boolean reserveIfBare(Workload workload) {
    boolean keepsName = isBare(workload) && !taken.contains(workload.id());
    if (keepsName) {
      reserve(workload.template());
    }
    return keepsName;
  }

  private static boolean isBare(Workload workload) {
    return workload.kind().equals(Workload.BARE_POD) && workload.replicas() == 1;
  }

  private List<Pod> number(Workload workload) {
    long first = Math.max(next.getOrDefault(workload.id(), 0L), isBare(workload) ? 1 : 0);
    next.put(workload.id(), first + workload.replicas());
    return workload.pods(first);
  }
}
