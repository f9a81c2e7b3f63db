package dev.headroom.estimator.internal.workloads;

import dev.headroom.core.Cluster;
import dev.headroom.core.ClusterObjects;
import dev.headroom.core.Controller;
import dev.headroom.core.Owner;
import dev.headroom.core.Pod;
import dev.headroom.core.PodAutoscaler;
import dev.headroom.core.Workload;
import dev.headroom.estimator.WorkloadId;
import dev.headroom.estimator.internal.lifecycle.PodLifecycle;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The workloads of a cluster that have a number of replicas, found from its pods and objects. */
public final class RunningWorkloads {
  private static final Set<String> REPLICATED =
      Set.of(
          Controller.DEPLOYMENT,
          Controller.STATEFUL_SET,
          Controller.REPLICA_SET,
          "ReplicationController",
          "Rollout");

  /** The kinds that are known even without a pod. */
  private static final Set<String> LISTED = Set.of(Controller.DEPLOYMENT, Controller.STATEFUL_SET);

  private final ClusterObjects objects;
  private final Map<WorkloadId, PodAutoscaler> autoscalers = new TreeMap<>();
  private final Map<WorkloadId, RunningWorkload> byId = new TreeMap<>();

  public RunningWorkloads(Cluster cluster) {
    objects = cluster.objects();
    for (PodAutoscaler each : objects.list(PodAutoscaler.class)) {
      autoscalers.merge(
          new WorkloadId(each.namespace(), each.target()), each, RunningWorkloads::leading);
    }
    Map<WorkloadId, List<Pod>> pods = new HashMap<>();
    for (Controller each : objects.list(Controller.class)) {
      if (LISTED.contains(each.id().kind())) {
        pods.put(new WorkloadId(each.namespace(), each.id()), new ArrayList<>());
      }
    }
    for (Pod pod : cluster.pods()) {
      if (pod.controller() != null
          && !pod.status().isFinished()
          && !PodLifecycle.staysBehind(pod)) {
        pods.computeIfAbsent(workloadOf(pod), unused -> new ArrayList<>()).add(pod);
      }
    }
    pods.forEach(
        (id, own) -> byId.put(id, new RunningWorkload(id, own, autoscalers.get(id), objects)));
  }

  /** Where nothing else links a ReplicaSet to its Deployment, an autoscaler's target may. */
  private WorkloadId workloadOf(Pod pod) {
    WorkloadId id = WorkloadId.of(pod, objects);
    if (!id.owner().kind().equals(Controller.REPLICA_SET) || autoscalers.containsKey(id)) {
      return id;
    }
    String name = id.owner().name();
    return Stream.of(name, name.substring(0, Math.max(0, name.lastIndexOf('-'))))
        .map(each -> new WorkloadId(id.namespace(), new Owner(Controller.DEPLOYMENT, each)))
        .filter(autoscalers::containsKey)
        .filter(each -> Controller.find(objects, each.namespace(), each.owner()).isEmpty())
        .findFirst()
        .orElse(id);
  }

  /** A ScaledObject stands above the HPA that it makes. Of two rivals, the higher may win. */
  private static PodAutoscaler leading(PodAutoscaler one, PodAutoscaler other) {
    return Collections.max(
        List.of(one, other),
        Comparator.comparing(
                (PodAutoscaler each) -> each.id().kind().equals(PodAutoscaler.SCALED_OBJECT))
            .thenComparingInt(PodAutoscaler::maxReplicas));
  }

  public Collection<RunningWorkload> all() {
    return byId.values();
  }

  /** Returns those that match a pattern, which must be at least one. */
  public List<RunningWorkload> named(String pattern) {
    Predicate<WorkloadId> matches = WorkloadId.matching(pattern);
    List<RunningWorkload> found = all().stream().filter(each -> matches.test(each.id)).toList();
    if (found.isEmpty()) {
      throw new IllegalArgumentException(
          "no running workload with a number of replicas matches " + pattern);
    }
    // A wildcard should not reach a Job, but its name may.
    return pattern.contains("*")
        ? found.stream().filter(RunningWorkloads::followsLoad).toList()
        : found;
  }

  /** A gang's size is part of its design. */
  public static boolean followsLoad(RunningWorkload workload) {
    return workload.autoscaler != null
        || (REPLICATED.contains(workload.id.owner().kind()) && !workload.isGang());
  }

  /**
   * Returns the autoscaler of a workload that is about to be added, unless it is a running one's.
   */
  public Optional<PodAutoscaler> autoscalerOfNew(Workload added) {
    WorkloadId id = idOf(added);
    return Optional.ofNullable(autoscalers.get(id))
        .filter(autoscaler -> !byId.containsKey(id) && autoscaler.isActiveAt(added.replicas()));
  }

  private static WorkloadId idOf(Workload added) {
    Pod template = added.template();
    return new WorkloadId(template.namespace(), new Owner(added.kind(), template.name()));
  }

  /** Says what an input without controllers cannot show, and which autoscalers act on nothing. */
  public List<String> doubts(List<Workload> added) {
    List<String> doubts = new ArrayList<>(strays(added, id -> true));
    if (!listsControllers()) {
      doubts.add(
          "the input lacks the replicas of Deployments and StatefulSets, as a dump of Headroom"
              + " 0.1.0 does, so each workload's size is the number of its pods");
    }
    return doubts;
  }

  /** Says why some autoscaler's bound, or every one, cannot be applied. */
  public List<String> gapsInAutoscalers(List<Workload> added) {
    if (autoscalers.isEmpty()) {
      return List.of(
          "the input has no HorizontalPodAutoscaler or ScaledObject, so no workload is taken to"
              + " its bound; dumps of Headroom 0.1.0 and lists of nodes and pods lack them");
    }
    // Where the controllers are listed, one that is missing has been deleted.
    return strays(added, id -> !listsControllers() || !LISTED.contains(id.owner().kind()));
  }

  private boolean listsControllers() {
    return !objects.list(Controller.class).isEmpty();
  }

  private List<String> strays(List<Workload> added, Predicate<WorkloadId> among) {
    Set<WorkloadId> adding = added.stream().map(RunningWorkloads::idOf).collect(Collectors.toSet());
    List<String> strays = new ArrayList<>();
    autoscalers.forEach(
        (id, autoscaler) -> {
          if (!byId.containsKey(id) && !adding.contains(id) && among.test(id)) {
            strays.add(
                "%s in %s scales %s, of which the input has neither a pod nor a template"
                    .formatted(autoscaler.id(), id.namespace(), id.owner()));
          }
        });
    return strays;
  }
}
