package dev.headroom.kubernetes.internal.decode.workloads;

import dev.headroom.core.Cluster;
import dev.headroom.core.Labels;
import dev.headroom.core.Owner;
import dev.headroom.core.Pod;
import dev.headroom.core.Revision;
import dev.headroom.core.Workload;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Finds the pods that a cluster has of a workload. A namespace is indexed when first asked for. */
public final class RunningPods {
  private final Cluster cluster;
  private final Map<String, List<Pod>> byNamespace = new HashMap<>();
  private final Map<String, Map<Owner, List<Pod>>> byOwner = new HashMap<>();

  public RunningPods(Cluster cluster) {
    this.cluster = cluster;
    for (Pod pod : cluster.pods()) {
      if (!pod.status().isFinished() && !pod.status().terminating()) {
        byNamespace.computeIfAbsent(pod.namespace(), unused -> new ArrayList<>()).add(pod);
      }
    }
  }

  public int of(String namespace, Owner workload) {
    return pods(namespace, workload).size();
  }

  /** Counts by the labels that an operator gives, since its pods may have any controller. */
  public int labelled(String namespace, Labels labels) {
    return (int) pods(namespace).stream().filter(pod -> pod.labels().containsAll(labels)).count();
  }

  public List<Pod> pods(String namespace, Owner workload) {
    return byOwner.computeIfAbsent(namespace, this::index).getOrDefault(workload, List.of());
  }

  public List<Pod> pods(String namespace) {
    return byNamespace.getOrDefault(namespace, List.of());
  }

  private Map<Owner, List<Pod>> index(String namespace) {
    Map<Owner, List<Pod>> index = new HashMap<>();
    for (Pod pod : pods(namespace)) {
      Owner itself = new Owner(Workload.BARE_POD, pod.name());
      Owner controller = pod.controller();
      for (Owner owner :
          controller == null
              ? List.of(itself)
              : List.of(itself, controller, above(pod, controller))) {
        index.computeIfAbsent(owner, unused -> new ArrayList<>()).add(pod);
      }
    }
    return index;
  }

  /** A Deployment names its ReplicaSets after itself, as a Rollout and a CronJob do theirs. */
  private Owner above(Pod pod, Owner controller) {
    String name = controller.name();
    String stem = name.substring(0, Math.max(0, name.lastIndexOf('-')));
    if (controller.kind().equals("Job") && name.substring(stem.length()).matches("-\\d+")) {
      return new Owner("CronJob", stem);
    }
    if (!controller.kind().equals("ReplicaSet")) {
      return new Owner("", "");
    }
    return new Owner(
        pod.labels().containsKey(Templates.ROLLOUT_HASH) ? "Rollout" : "Deployment",
        cluster
            .objects()
            .find(Revision.class, pod.namespace(), name)
            .map(Revision::deployment)
            .orElse(stem));
  }
}
