package dev.headroom.estimator.scaleup;

import dev.headroom.core.Pod;
import dev.headroom.core.PodSpec;
import dev.headroom.core.PodVolume;
import dev.headroom.core.Workload;
import dev.headroom.estimator.PodGroup;
import dev.headroom.estimator.internal.Grouping;
import dev.headroom.estimator.internal.Simulation;
import dev.headroom.estimator.quota.Quotas;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** A request's pods, named, grouped, and without those that are set aside. */
final class Intake {
  private final List<PodGroup> pending;
  private final List<PodGroup> replicas = new ArrayList<>();
  private final List<SetAsidePod> setAside = new ArrayList<>();

  private final List<String> warnings = new ArrayList<>();

  /** Also holds the room of the pods that wait for preemption. */
  Intake(Inventory inventory, ScaleUpRequest request) {
    Simulation simulation = inventory.simulation();
    long total = request.workloads().stream().mapToLong(Workload::replicas).sum();
    if (total > ScaleUpPlanner.MAX_REPLICAS) {
      throw new IllegalArgumentException(
          "the workloads have "
              + total
              + " replicas, but the limit for one scale-up plan is "
              + ScaleUpPlanner.MAX_REPLICAS);
    }
    Set<Pod> nominated = new HashSet<>(simulation.snapshot().nominatedPods());
    List<Pod> wanted = new ArrayList<>();
    for (Pod pod : request.pods()) {
      if (pod.spec().priority() < request.expendableBelow()) {
        setAside.add(new SetAsidePod(pod, SetAsidePod.Reason.EXPENDABLE));
      } else if (simulation.state().node(pod.status().nominatedNode()) != null) {
        setAside.add(new SetAsidePod(pod, SetAsidePod.Reason.AWAITING_PREEMPTION));
        if (nominated.add(pod)) {
          simulation.snapshot().nominate(pod);
        }
      } else {
        wanted.add(pod);
      }
    }
    List<Pod> joining = new ArrayList<>(inventory.daemonPods());
    request.workloads().forEach(workload -> joining.add(workload.template()));
    pending = Grouping.group(simulation, wanted, joining);
    pending.forEach(group -> joining.add(group.pods().get(0)));
    for (Workload workload : request.workloads()) {
      Quotas.limit(simulation.snapshot(), workload.template())
          .filter(limit -> limit.copies() < workload.replicas())
          .ifPresent(
              limit ->
                  warnings.add(
                      workload.id()
                          + " is planned in full, but the quota "
                          + limit.quota()
                          + " admits only "
                          + limit.copies()
                          + " of its "
                          + workload.replicas()
                          + " replicas"));
    }
    for (List<Pod> pods : ReplicaNames.podsOf(request, simulation.snapshot())) {
      PodSpec spec = pods.get(0).spec();
      if (spec.priority() < request.expendableBelow()) {
        pods.forEach(pod -> setAside.add(new SetAsidePod(pod, SetAsidePod.Reason.EXPENDABLE)));
      } else if (spec.volumes().stream().anyMatch(PodVolume.OwnClaim.class::isInstance)) {
        // A replica whose claim exists already is unlike the others.
        replicas.addAll(Grouping.group(simulation, pods, joining));
      } else {
        replicas.add(PodGroup.ofAlike(pods));
      }
    }
    warnings.addAll(simulation.warningsAbout(all()));
  }

  List<PodGroup> pending() {
    return pending;
  }

  List<PodGroup> replicas() {
    return replicas;
  }

  List<PodGroup> all() {
    return Stream.concat(pending.stream(), replicas.stream()).toList();
  }

  List<String> warnings() {
    return warnings;
  }

  List<SetAsidePod> setAside() {
    return setAside;
  }
}
