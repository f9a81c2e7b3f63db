package dev.headroom.estimator.scaleup.internal.plan;

import dev.headroom.core.GangMember;
import dev.headroom.core.Pod;
import dev.headroom.core.PodSpec;
import dev.headroom.core.Workload;
import dev.headroom.estimator.PodGroup;
import dev.headroom.estimator.internal.lifecycle.PodLifecycle;
import dev.headroom.estimator.internal.scheduling.Simulation;
import dev.headroom.estimator.quota.Quotas;
import dev.headroom.estimator.scaleup.ScaleUpPlanner;
import dev.headroom.estimator.scaleup.ScaleUpRequest;
import dev.headroom.estimator.scaleup.SetAsidePod;
import dev.headroom.estimator.scaleup.internal.supply.NodeSupply;
import dev.headroom.predicates.internal.framework.Likeness;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** A request's pods, named, grouped, and without those that are set aside. */
public final class PodsToPlan {
  private final List<PodGroup> pending;
  private final List<PodGroup> replicas = new ArrayList<>();
  private final List<SetAsidePod> setAside = new ArrayList<>();

  private final List<String> warnings = new ArrayList<>();

  /** Also holds the room of the pods that wait for preemption. */
  public PodsToPlan(NodeSupply supply, ScaleUpRequest request) {
    Simulation simulation = supply.simulation();
    long total = request.workloads().stream().mapToLong(Workload::replicas).sum();
    if (total > ScaleUpPlanner.MAX_REPLICAS) {
      throw new IllegalArgumentException(
          "the workloads have %s replicas, but the limit for one scale-up plan is %s"
              .formatted(total, ScaleUpPlanner.MAX_REPLICAS));
    }
    Set<Pod> nominated = new HashSet<>(simulation.snapshot().nominatedPods());
    List<Pod> wanted = new ArrayList<>();
    for (Pod pod : supply.requestedPods()) {
      if (PodLifecycle.isGated(pod)) {
        setAside.add(new SetAsidePod(pod, SetAsidePod.Reason.GATED));
      } else if (pod.spec().priority() < request.expendableBelow()) {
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
    List<Pod> joining = new ArrayList<>(supply.daemonPods());
    request.workloads().forEach(workload -> joining.add(workload.template()));
    Likeness likeness = simulation.likeness(List.of(wanted, joining));
    pending = likeness.group(wanted).stream().map(PodGroup::ofAlike).toList();
    warnings.addAll(Quotas.warnings(simulation.snapshot(), request.workloads()));
    for (List<Pod> pods :
        ReplicaNames.podsOf(request.workloads(), supply.requestedPods(), simulation.snapshot())) {
      PodSpec spec = pods.get(0).spec();
      if (spec.priority() < request.expendableBelow()) {
        pods.forEach(pod -> setAside.add(new SetAsidePod(pod, SetAsidePod.Reason.EXPENDABLE)));
      } else if (likeness.readsNames() || GangMember.of(pods.get(0)) != null) {
        // For example, a replica whose claim exists already is unlike the others.
        likeness.group(pods).forEach(alike -> replicas.add(PodGroup.ofAlike(alike)));
      } else {
        replicas.add(PodGroup.ofAlike(pods));
      }
    }
    warnings.addAll(simulation.warningsAbout(all()));
  }

  public List<PodGroup> pending() {
    return pending;
  }

  public List<PodGroup> replicas() {
    return replicas;
  }

  public List<PodGroup> all() {
    return Stream.concat(pending.stream(), replicas.stream()).toList();
  }

  List<String> warnings() {
    return warnings;
  }

  List<SetAsidePod> setAside() {
    return setAside;
  }
}
