package dev.headroom.estimator.scaleup;

import dev.headroom.core.NodeGroup;
import dev.headroom.core.Resources;
import dev.headroom.estimator.Limits;
import dev.headroom.estimator.StopReason;
import dev.headroom.estimator.internal.Simulation;
import dev.headroom.snapshot.internal.NodeState;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToLongFunction;

/** How many more nodes each group may add, under its own maximum and the limits that all share. */
final class Allowance {
  /** A limit that all groups draw on. */
  record Shared(ReachedLimit limit, ToLongFunction<Pool> usePerNode, long amount) {}

  private final List<Shared> shared;
  private final long[] left;
  private final int[] opened;

  /** Starts from the nodes that the simulation has now. */
  Allowance(Simulation simulation, List<Pool> pools, ClusterLimits limits) {
    this.shared = sharedLimits(simulation, limits);
    this.left = shared.stream().mapToLong(Shared::amount).toArray();
    this.opened = new int[pools.size()];
  }

  Allowance(Allowance original) {
    this.shared = original.shared;
    this.left = original.left.clone();
    this.opened = original.opened.clone();
  }

  private static List<Shared> sharedLimits(Simulation simulation, ClusterLimits limits) {
    List<Shared> all = new ArrayList<>();
    Limits work = simulation.budget().limits();
    all.add(new Shared(ReachedLimit.of(StopReason.NODE_LIMIT, work), pool -> 1, work.maxNodes()));
    String nodesText = "the cluster is at its limit of " + limits.maxNodes() + " nodes";
    all.add(
        new Shared(
            new ReachedLimit(ReachedLimit.Kind.CLUSTER_NODES, "", nodesText),
            pool -> 1,
            Math.max(0, limits.maxNodes() - simulation.state().nodeCount())));
    for (String resource : limits.maxResources().names()) {
      long amount = limits.maxResources().get(resource);
      String text =
          "another node would pass the cluster's limit of "
              + Resources.format(resource, amount)
              + " "
              + resource;
      for (NodeState node : simulation.state().nodes()) {
        amount = Math.max(0, amount - node.node().allocatable().get(resource));
      }
      all.add(
          new Shared(
              new ReachedLimit(ReachedLimit.Kind.CLUSTER_RESOURCE, resource, text),
              pool -> pool.allocatable().get(resource),
              amount));
    }
    return all;
  }

  /** Returns the shared limits, with the amounts that they had before any node was charged. */
  List<Shared> shared() {
    return shared;
  }

  void charge(Pool pool) {
    opened[pool.index()]++;
    for (int i = 0; i < left.length; i++) {
      left[i] -= shared.get(i).usePerNode().applyAsLong(pool);
    }
  }

  int opened(Pool pool) {
    return opened[pool.index()];
  }

  /** Returns the group's size with the nodes charged so far. */
  int size(Pool pool) {
    return pool.present() + pool.upcoming() + opened(pool);
  }

  /** Returns how many nodes a group may add under its own maximum. */
  int ownRoom(Pool pool) {
    return Math.max(0, pool.group().maxSize() - size(pool));
  }

  /** Returns how many nodes a group may add if no other group adds any. */
  int room(Pool pool) {
    long room = ownRoom(pool);
    for (int i = 0; i < left.length; i++) {
      long use = shared.get(i).usePerNode().applyAsLong(pool);
      room = use == 0 ? room : Math.min(room, left[i] / use);
    }
    return (int) room;
  }

  /** Returns each limit that forbids another node of a group. */
  List<ReachedLimit> reached(Pool pool) {
    List<ReachedLimit> reached = new ArrayList<>();
    if (ownRoom(pool) == 0) {
      NodeGroup group = pool.group();
      String text = "node group " + group.name() + " is at its maximum of " + group.maxSize();
      reached.add(new ReachedLimit(ReachedLimit.Kind.GROUP_SIZE, group.name(), text));
    }
    for (int i = 0; i < left.length; i++) {
      if (left[i] < shared.get(i).usePerNode().applyAsLong(pool)) {
        reached.add(shared.get(i).limit());
      }
    }
    return reached;
  }
}
