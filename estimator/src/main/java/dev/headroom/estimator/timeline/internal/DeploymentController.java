package dev.headroom.estimator.timeline.internal;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.Controller;
import dev.headroom.core.Owner;
import dev.headroom.core.Pod;
import dev.headroom.core.Revision;
import dev.headroom.core.UpdateStrategy;
import dev.headroom.core.Workload;
import dev.headroom.estimator.internal.lifecycle.PodStorage;
import dev.headroom.estimator.timeline.internal.Replica.State;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Rolls a Deployment from its old ReplicaSets to a new one. Mirrors {@code
 * pkg/controller/deployment} and {@code pkg/controller/replicaset}. It also stands for the kinds
 * that only keep a number of pods.
 */
final class DeploymentController extends Updater {
  private static final String DELETION_COST = "controller.kubernetes.io/pod-deletion-cost";

  private static final class ReplicaSet {
    final Set<Replica> pods = new LinkedHashSet<>();
    final String name;

    /** What its pods are made from; null if that is not known. */
    @Nullable Pod model;

    long revision;
    int size;
    int available;
    int made;

    ReplicaSet(String name) {
      this.name = name;
    }
  }

  /** The pod that compares lowest is deleted first. */
  private record Rank(Replica replica, int cost, int neighbours, int tie)
      implements Comparable<Rank> {
    private static final Comparator<Rank> ORDER =
        Comparator.comparing((Rank rank) -> rank.replica.state)
            .thenComparingInt(Rank::cost)
            .thenComparingInt(rank -> -rank.neighbours)
            .thenComparingInt(rank -> -rank.replica.serial)
            .thenComparingInt(Rank::tie);

    @Override
    public int compareTo(Rank other) {
      return ORDER.compare(this, other);
    }
  }

  private final Change change;
  private final int replicas;
  private final int surge;
  private final int unavailable;

  /** The oldest first. */
  private final List<ReplicaSet> old = new ArrayList<>();

  private final ReplicaSet fresh;
  private final Map<Replica, ReplicaSet> sets = new HashMap<>();
  private final Map<String, Integer> podsByNode = new HashMap<>();

  DeploymentController(Timeline timeline, Change change, List<Replica> pods) {
    super(timeline, change.applied().namespace(), change.applied().id(), pods);
    this.change = change;
    this.replicas = change.applied().replicas();
    this.surge = change.strategy().maxSurge().roundedUp(replicas);
    int most = change.strategy().maxUnavailable().roundedDown(replicas);
    this.unavailable = Math.min(replicas, most == 0 && surge == 0 ? 1 : most);
    adopt(pods);
    int sizeAtFirst = total(old);
    ReplicaSet kept = keptSet();
    this.fresh = kept == null ? new ReplicaSet(id.name()) : kept;
    Controller running = change.running();
    if ((running == null ? sizeAtFirst : running.replicas()) != replicas) {
      rescale(running);
    }
    old.remove(fresh);
  }

  private void adopt(List<Replica> pods) {
    Map<String, ReplicaSet> byName = new TreeMap<>();
    for (Replica replica : pods) {
      if (replica.isActive()) {
        ReplicaSet set =
            byName.computeIfAbsent(
                requireNonNull(replica.pod.controller()).name(), ReplicaSet::new);
        set.model = replica.pod;
        join(set, replica);
        set.available += replica.isReady() ? 1 : 0;
        podsByNode.merge(replica.node, 1, Integer::sum);
      }
    }
    if (id.kind().equals(Controller.DEPLOYMENT)) {
      for (Revision each : timeline.objects().list(Revision.class, namespace)) {
        if (each.deployment().equals(id.name())) {
          byName.computeIfAbsent(each.name(), ReplicaSet::new).revision = each.number();
        }
      }
    }
    for (ReplicaSet set : byName.values()) {
      set.size = running(set).map(Controller::replicas).orElse(set.pods.size());
      old.add(set);
    }
    old.sort(Comparator.comparingLong(set -> set.revision));
  }

  private Optional<Controller> running(ReplicaSet set) {
    return Controller.find(
        timeline.objects(), namespace, new Owner(Controller.REPLICA_SET, set.name));
  }

  /** Returns the set that has the applied template already, as after no change or a rollback. */
  private @Nullable ReplicaSet keptSet() {
    ReplicaSet newest = old.isEmpty() ? null : old.get(old.size() - 1);
    return old.stream()
        .filter(set -> change.keeps(running(set).orElse(null)))
        .findFirst()
        .orElse(change.keeps(change.running()) ? newest : null);
  }

  /** A change of replicas resizes the sets that there are, before any pod is updated. */
  private void rescale(@Nullable Controller running) {
    List<ReplicaSet> used = new ArrayList<>(old);
    used.removeIf(set -> set.size == 0);
    if (used.size() == 1) {
      used.get(0).size = replicas;
    } else if (used.size() > 1 && change.strategy().type() == UpdateStrategy.Type.ROLLING_UPDATE) {
      long allowed = replicas == 0 ? 0 : (long) replicas + surge;
      long before =
          running == null
              ? total(used)
              : (long) running.replicas()
                  + running.strategy().maxSurge().roundedUp(running.replicas());
      used.sort(Comparator.comparingInt(set -> -set.size));
      used.forEach(
          set -> set.size = (int) Math.round((double) set.size * allowed / Math.max(1, before)));
      used.get(0).size =
          (int) Math.max(0, Math.min(replicas, used.get(0).size + allowed - total(used)));
    }
  }

  private static int total(List<ReplicaSet> sets) {
    return sets.stream().mapToInt(set -> set.size).sum();
  }

  private void join(ReplicaSet set, Replica replica) {
    set.pods.add(replica);
    sets.put(replica, set);
  }

  @Override
  int wanted() {
    return replicas;
  }

  @Override
  boolean isUpdated(Replica replica) {
    return fresh.pods.contains(replica);
  }

  @Override
  void changed(Replica replica, State before) {
    super.changed(replica, before);
    ReplicaSet set = sets.get(replica);
    if (set == null) {
      return;
    }
    set.available += (replica.isReady() ? 1 : 0) - (before == State.READY ? 1 : 0);
    if (replica.state == State.STARTING) {
      podsByNode.merge(replica.node, 1, Integer::sum);
    } else if (!replica.isActive()) {
      podsByNode.merge(replica.node, -1, Integer::sum);
      set.pods.remove(replica);
      sets.remove(replica);
    }
  }

  @Override
  void reconcile() {
    if (!change.strategy().paused() && resize()) {
      timeline.wake(this);
    }
    old.forEach(this::sync);
    sync(fresh);
  }

  /** Makes the Deployment's next move, and returns whether there was one. */
  private boolean resize() {
    int oldSize = total(old);
    int before = fresh.size;
    switch (change.strategy().type()) {
      case ROLLING_UPDATE -> {
        long spare = Math.max(0, (long) replicas + surge - oldSize - fresh.size);
        fresh.size = (int) Math.min(replicas, fresh.size + spare);
        if (fresh.size == before) {
          shrinkOld(oldSize);
        }
      }
      case RECREATE -> {
        old.forEach(set -> set.size = 0);
        fresh.size = members.size() == fresh.pods.size() ? replicas : fresh.size;
      }
      case ON_DELETE -> fresh.size = Math.max(0, replicas - oldSize);
    }
    return fresh.size != before || total(old) != oldSize;
  }

  private void shrinkOld(int oldSize) {
    int floor = replicas - unavailable;
    int room = oldSize + fresh.available - floor;
    if (room <= 0) {
      return;
    }
    for (ReplicaSet set : old) {
      int ailing = Math.min(room, Math.max(0, set.size - set.available));
      set.size -= ailing;
      room -= ailing;
    }
    // Pods that a set is about to delete do not count as available any more.
    int spare =
        fresh.available
            - floor
            + old.stream().mapToInt(set -> Math.min(set.size, set.available)).sum();
    for (ReplicaSet set : old) {
      int fewer = Math.min(set.size, Math.max(0, spare));
      set.size -= fewer;
      spare -= fewer;
    }
  }

  /** The ReplicaSet controller's part: brings a set's pods to its size. */
  private void sync(ReplicaSet set) {
    if (set.pods.size() > set.size) {
      List<Rank> ranks = new ArrayList<>();
      for (Replica replica : set.pods) {
        int neighbours = replica.node.isEmpty() ? 0 : podsByNode.getOrDefault(replica.node, 0);
        ranks.add(
            new Rank(
                replica,
                deletionCost(replica.pod),
                neighbours,
                timeline.order.choose(Integer.MAX_VALUE)));
      }
      PriorityQueue<Rank> first = new PriorityQueue<>(ranks);
      while (set.pods.size() > set.size) {
        timeline.delete(first.remove().replica());
      }
    }
    while (set.pods.size() < set.size) {
      Pod pod = nextPod(set);
      Replica replica = pod == null ? null : timeline.create(this, pod, "");
      if (replica == null) {
        return;
      }
      set.made++;
      join(set, replica);
    }
  }

  private @Nullable Pod nextPod(ReplicaSet set) {
    Roster roster = timeline.roster(namespace);
    if (set.model != null) {
      return PodStorage.copy(set.model, roster.unusedName(set.name, set.made), timeline.objects());
    }
    if (!set.equals(fresh)) {
      return null;
    }
    // A workload numbers its pods and deals them into gangs.
    Pod pod =
        new Workload(id.kind(), change.template(), Math.max(replicas, 1))
            .pods()
            .get(set.made % Math.max(replicas, 1));
    return roster.find(pod.name()) == null && !Controller.KINDS.contains(id.kind())
        ? pod
        : pod.named(roster.unusedName(id.name() + "-new", set.made));
  }

  private static int deletionCost(Pod pod) {
    String cost = pod.annotations().get(DELETION_COST);
    return cost != null && cost.matches("-?[0-9]{1,10}")
        ? (int) Math.max(Integer.MIN_VALUE, Math.min(Integer.MAX_VALUE, Long.parseLong(cost)))
        : 0;
  }
}
