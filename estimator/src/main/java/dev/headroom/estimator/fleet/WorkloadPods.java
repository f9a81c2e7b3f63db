package dev.headroom.estimator.fleet;

import dev.headroom.core.Owner;
import dev.headroom.core.Pod;
import dev.headroom.core.PodSelection;
import dev.headroom.core.Revision;
import dev.headroom.snapshot.ClusterView;
import java.util.HashSet;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Tells which pods are a workload's current replicas. */
final class WorkloadPods {
  private static final String DEPLOYMENT = "Deployment";
  private static final String REPLICA_SET = "ReplicaSet";

  private WorkloadPods() {}

  /**
   * Returns the pending ones. Those of a Deployment's older revisions are on their way out.
   *
   * @throws NoSuchElementException if the cluster shows no trace of the workload
   */
  static List<Pod> pending(
      ClusterView cluster, List<Pod> pending, String namespace, Owner workload) {
    List<Revision> revisions =
        cluster.objects().list(Revision.class, namespace).stream()
            .filter(each -> workload.equals(new Owner(DEPLOYMENT, each.deployment())))
            .toList();
    if (!revisions.isEmpty()) {
      Set<Owner> current = current(revisions);
      return pending.stream()
          .filter(pod -> pod.namespace().equals(namespace) && current.contains(pod.controller()))
          .toList();
    }
    Predicate<Pod> replica =
        pod ->
            pod.namespace().equals(namespace)
                && (workload.equals(pod.controller()) || workload.equals(deploymentByName(pod)));
    List<Pod> found = pending.stream().filter(replica).toList();
    if (found.isEmpty()
        && cluster.objects().find(PodSelection.class, namespace, workload.toString()).isEmpty()
        && cluster.nodes().stream().flatMap(node -> node.pods().stream()).noneMatch(replica)) {
      throw new NoSuchElementException(
          workload.kind() + " " + namespace + "/" + workload.name() + " not found");
    }
    return found;
  }

  private static Set<Owner> current(List<Revision> revisions) {
    long latest = revisions.stream().mapToLong(Revision::number).max().orElseThrow();
    return revisions.stream()
        .filter(each -> each.number() == latest)
        .map(each -> new Owner(REPLICA_SET, each.name()))
        .collect(Collectors.toCollection(HashSet::new));
  }

  /** For dumps without ReplicaSets: one is named after its Deployment and its template's hash. */
  private static @Nullable Owner deploymentByName(Pod pod) {
    Owner owner = pod.controller();
    int end =
        owner == null || !owner.kind().equals(REPLICA_SET) ? -1 : owner.name().lastIndexOf('-');
    return owner == null || end < 0 ? null : new Owner(DEPLOYMENT, owner.name().substring(0, end));
  }
}
