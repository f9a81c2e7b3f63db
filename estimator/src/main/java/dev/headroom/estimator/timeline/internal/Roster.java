package dev.headroom.estimator.timeline.internal;

import dev.headroom.core.ClusterObjects;
import dev.headroom.core.Controller;
import dev.headroom.core.Owner;
import dev.headroom.estimator.Placement;
import dev.headroom.estimator.quota.QuotaLedger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One namespace's pods, with their controllers, budgets and quotas. It is made on first use. */
final class Roster {
  final QuotaLedger quotas;
  final AttachDetach attachments;

  /** The controllers that a quota has refused a pod, which try again when one is gone. */
  final Set<Reconciler> starved = new LinkedHashSet<>();

  private final Timeline timeline;
  private final Map<String, Replica> byName = new HashMap<>();
  private final Map<Owner, Reconciler> reconcilers = new LinkedHashMap<>();
  private final Map<String, Budget> budgets = new HashMap<>();

  Roster(Timeline timeline, String namespace, List<Placement> pods) {
    this.timeline = timeline;
    this.quotas = new QuotaLedger(timeline.simulation.snapshot(), namespace);
    ClusterObjects objects = timeline.objects();
    Map<Owner, Owner> workloads = new HashMap<>();
    Map<Owner, List<Replica>> members = new LinkedHashMap<>();
    List<Replica> all = pods.stream().map(Replica::of).toList();
    this.attachments = new AttachDetach(timeline, namespace, all);
    for (Replica replica : all) {
      byName.put(replica.pod.name(), replica);
      if (replica.state == Replica.State.UNREADY && attachments.obstacle(replica).isPresent()) {
        timeline.awaitVolume(replica);
      }
      Owner controller = replica.pod.controller();
      if (controller != null) {
        Owner workload =
            workloads.computeIfAbsent(
                controller, unused -> Controller.workloadOf(replica.pod, objects));
        members.computeIfAbsent(workload, unused -> new ArrayList<>()).add(replica);
      }
    }
    members.forEach(
        (id, own) -> reconcilers.put(id, Reconciler.ofRunning(timeline, namespace, id, own)));
    if (timeline.evicts) {
      for (Replica replica : all) {
        cover(replica);
        replica.budgets.forEach(budget -> budget.count(replica));
      }
    }
  }

  @Nullable Replica find(String name) {
    return byName.get(name);
  }

  /**
   * Returns the pods that a controller takes over. A Deployment also adopts a ReplicaSet that is
   * named after it and has no owner.
   */
  List<Replica> podsOf(Controller applied) {
    Owner id = applied.id();
    List<Replica> pods = new ArrayList<>();
    for (Reconciler each : reconcilers.values()) {
      boolean adopted =
          id.kind().equals(Controller.DEPLOYMENT)
              && each instanceof Replacer
              && each.id.kind().equals(Controller.REPLICA_SET)
              && (each.id.name() + "-").startsWith(id.name() + "-")
              && each.members.stream()
                  .allMatch(member -> applied.selector().matches(member.pod.labels()));
      if (adopted || each.id.equals(id)) {
        pods.addAll(each.members);
      }
    }
    return pods;
  }

  /** Puts a controller in the place of the one that its workload had. */
  void install(Reconciler reconciler) {
    reconcilers.put(reconciler.id, reconciler);
  }

  Collection<Reconciler> reconcilers() {
    return reconcilers.values();
  }

  void add(Replica replica) {
    byName.put(replica.pod.name(), replica);
    quotas.charge(replica.pod);
    if (timeline.evicts) {
      cover(replica);
    }
  }

  void remove(Replica replica) {
    byName.remove(replica.pod.name());
    quotas.release(replica.pod);
    attachments.gone(replica);
  }

  private void cover(Replica replica) {
    replica.budgets =
        timeline.budgetIndex().covering(replica.pod).stream()
            .map(
                each ->
                    budgets.computeIfAbsent(
                        each.name(), unused -> new Budget(each, timeline.objects())))
            .toList();
  }

  /** Returns the first name with a stem, counting on from a number, that no pod has. */
  String unusedName(String stem, int from) {
    String name = stem + "-" + from;
    for (int step = 1; byName.containsKey(name); step++) {
      name = stem + "-" + from + "-" + step;
    }
    return name;
  }
}
