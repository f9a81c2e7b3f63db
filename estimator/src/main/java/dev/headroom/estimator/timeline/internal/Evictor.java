package dev.headroom.estimator.timeline.internal;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.Controller;
import dev.headroom.core.EmptyDirs;
import dev.headroom.core.Node;
import dev.headroom.core.NodeSelector;
import dev.headroom.core.PersistentVolume;
import dev.headroom.core.Pod;
import dev.headroom.core.PodVolume;
import dev.headroom.core.Taint;
import dev.headroom.core.VolumeClaim;
import dev.headroom.estimator.internal.lifecycle.PodLifecycle;
import dev.headroom.estimator.timeline.DrainRequest;
import dev.headroom.estimator.timeline.DrainResult.Blocker;
import dev.headroom.estimator.timeline.DrainResult.DataLoss;
import dev.headroom.snapshot.internal.index.PodClaims;
import dev.headroom.snapshot.internal.nodes.NodeState;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Cordons nodes, and evicts their pods as {@code kubectl drain} and the eviction API do. */
final class Evictor {
  final List<DataLoss> lostData = new ArrayList<>();
  private final Timeline timeline;
  private final boolean forces;
  private final boolean deletesNodes;
  private final boolean singly;

  /** By cordoned node, the pods that it had then and still has. */
  private final Map<String, List<Replica>> left = new LinkedHashMap<>();

  private final Map<String, Node> uncordoned = new HashMap<>();
  private final List<String> toCordon = new ArrayList<>();
  private final Set<String> unknown = new LinkedHashSet<>();

  Evictor(Timeline timeline, DrainRequest request) {
    this.timeline = timeline;
    this.forces = request.forces();
    this.deletesNodes = request.upgrade().isPresent();
    this.singly = timeline.order.choose(3) == 1;
  }

  /**
   * Takes effect with the next {@link #evict}, since a node is cheaper to change once it is
   * emptier.
   */
  void cordon(String name) {
    uncordoned.put(name, timeline.node(name).node());
    toCordon.add(name);
    left.put(name, movable(name));
  }

  private void markCordoned(String name) {
    NodeState node = timeline.node(name);
    if (!node.node().unschedulable()) {
      timeline
          .simulation
          .state()
          .updateNode(
              node, node.node().toBuilder().unschedulable(true).taint(Taint.UNSCHEDULABLE).build());
    }
    timeline.queue.clusterChanged();
  }

  private List<Replica> movable(String node) {
    List<Replica> pods = timeline.podsOn(node);
    pods.removeIf(each -> PodLifecycle.staysBehind(each.pod));
    return pods;
  }

  /** Gives up on a node, and opens it again. */
  void uncordon(String name) {
    left.remove(name);
    timeline.simulation.snapshot().updateNode(requireNonNull(uncordoned.remove(name)));
    timeline.queue.clusterChanged();
  }

  /** Evicts the pods that may go now, and returns them. */
  List<Pod> evict() {
    List<Replica> candidates = new ArrayList<>();
    left.values().forEach(candidates::addAll);
    List<Pod> evicted = new ArrayList<>();
    for (Replica replica : timeline.order.shuffled(candidates)) {
      if (replica.isActive() && mayGo(replica) && (!singly || evicted.isEmpty())) {
        noteLosses(replica);
        timeline.remove(replica);
        evicted.add(replica.pod);
      }
    }
    toCordon.forEach(this::markCordoned);
    toCordon.clear();
    return evicted;
  }

  private boolean mayGo(Replica replica) {
    if (replica.owner == null && !forces) {
      return false;
    }
    return replica.budgets.isEmpty()
        || PodLifecycle.isStarting(replica.pod)
        || (replica.budgets.size() == 1 && replica.budgets.get(0).allows(replica));
  }

  /** Returns the nodes whose pods have all gone since the last call. */
  List<String> emptied() {
    List<String> empty = new ArrayList<>();
    left.forEach(
        (node, pods) -> {
          pods.removeIf(each -> !each.isActive());
          if (pods.isEmpty()) {
            empty.add(node);
          }
        });
    empty.forEach(left::remove);
    return empty;
  }

  /** Returns why each pod that a node still has stays. */
  List<Blocker> blockers(String node) {
    List<Blocker> blockers = new ArrayList<>();
    for (Replica replica : movable(node)) {
      List<String> budgets = replica.budgets.stream().map(Budget::id).toList();
      boolean forGood = true;
      String reason;
      if (replica.owner == null && !forces) {
        reason = "it has no controller, so only a forced drain evicts it";
      } else if (budgets.size() > 1) {
        reason = "more than one budget selects it, which the eviction API refuses";
      } else if (!mayGo(replica)) {
        Budget budget = replica.budgets.get(0);
        reason = budget.refusal();
        forGood = budget.isShut();
      } else {
        reason = "it tolerates the cordon, and replaces an evicted pod there";
        forGood = false;
      }
      blockers.add(new Blocker(replica.pod, node, budgets, reason, forGood));
    }
    return blockers;
  }

  private void noteLosses(Replica replica) {
    Pod pod = replica.pod;
    Reconciler owner = replica.owner;
    if (owner == null) {
      lose(replica, "the pod itself, which no controller replaces");
    }
    if (replica.serial > 0) {
      return;
    }
    if (owner != null
        && (owner.id.kind().equals(Controller.STATEFUL_SET)
            || (owner.id.kind().equals(Controller.DEPLOYMENT) && !replica.budgets.isEmpty()))
        && Controller.find(timeline.objects(), pod.namespace(), owner.id).isEmpty()) {
      unknown.add(owner.id.kind() + " " + pod.namespace() + "/" + owner.id.name());
    }
    EmptyDirs scratch = pod.spec().trait(EmptyDirs.class);
    List<String> emptyDirs = scratch == null ? List.of() : scratch.names();
    emptyDirs.forEach(name -> lose(replica, "emptyDir " + name));
    for (String name : pod.spec().localVolumes()) {
      if (deletesNodes && !emptyDirs.contains(name)) {
        lose(replica, "hostPath " + name);
      }
    }
    for (PodVolume volume : pod.spec().volumes()) {
      if (volume instanceof PodVolume.OwnClaim own && own.ephemeral()) {
        lose(replica, "ephemeral volume " + own.name());
      } else if (deletesNodes) {
        VolumeClaim claim = PodClaims.of(pod, volume, timeline.objects());
        if (claim != null && isOnOneNode(claim)) {
          lose(replica, "the volume of claim " + claim.name() + ", which is on the node");
        }
      }
    }
  }

  private boolean isOnOneNode(VolumeClaim claim) {
    return timeline
        .objects()
        .find(PersistentVolume.class, claim.volumeName())
        .map(PersistentVolume::nodeAffinity)
        .filter(NodeSelector::namesOneHost)
        .isPresent();
  }

  private void lose(Replica replica, String what) {
    lostData.add(new DataLoss(replica.pod, replica.node, what));
  }

  /** Says which workloads' pods had to stand in for them. */
  void warnOfGaps() {
    if (!unknown.isEmpty()) {
      timeline.warn(
          "the cluster's state has only the pods of "
              + unknown.iterator().next()
              + (unknown.size() == 1 ? "" : " and " + (unknown.size() - 1) + " more")
              + ", like a dump by Headroom 0.1.0; their number stands for a workload's size, and a StatefulSet is taken to be OrderedReady");
    }
  }
}
