package dev.headroom.estimator.scaleup.internal.supply;

import dev.headroom.core.NodeGroup;
import dev.headroom.core.NodePool;
import dev.headroom.core.Resources;
import dev.headroom.estimator.Limits;
import dev.headroom.estimator.StopReason;
import dev.headroom.estimator.internal.lifecycle.NodeLifecycle;
import dev.headroom.estimator.internal.scheduling.Simulation;
import dev.headroom.estimator.scaleup.ClusterLimits;
import dev.headroom.estimator.scaleup.ReachedLimit;
import dev.headroom.snapshot.internal.nodes.NodeState;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.ToLongFunction;

/** How many more nodes each group may add, under its own maximum and the limits that all share. */
public final class RemainingGrowth {
  /** A limit that all groups draw on. */
  public record Shared(ReachedLimit limit, ToLongFunction<GrowableGroup> usePerNode, long amount) {}

  private final List<Shared> shared;
  private final long[] left;
  private final int[] opened;

  /** Starts from the nodes that the simulation has now, but for the virtual ones. */
  public RemainingGrowth(Simulation simulation, List<GrowableGroup> pools, ClusterLimits limits) {
    this.shared = sharedLimits(simulation, limits);
    pools.stream()
        .map(pool -> pool.group().pool())
        .filter(Objects::nonNull)
        .distinct()
        .forEach(nodePool -> shared.addAll(limitsOf(nodePool, simulation, pools)));
    this.left = shared.stream().mapToLong(Shared::amount).toArray();
    this.opened = new int[pools.size()];
  }

  public RemainingGrowth(RemainingGrowth original) {
    this(original, original.opened.clone());
  }

  private RemainingGrowth(RemainingGrowth original, int[] opened) {
    this.shared = original.shared;
    this.left = original.left.clone();
    this.opened = opened;
  }

  /** Returns the same shared limits for another list of groups, none of which has grown. */
  RemainingGrowth amongGroups(int count) {
    return new RemainingGrowth(this, new int[count]);
  }

  private static List<Shared> sharedLimits(Simulation simulation, ClusterLimits limits) {
    List<Shared> all = new ArrayList<>();
    List<NodeState> machines = simulation.state().nodes();
    machines.removeIf(node -> NodeLifecycle.isVirtual(node.node()));
    Limits work = simulation.deadline().limits();
    all.add(new Shared(limitFor(StopReason.NODE_LIMIT, work), pool -> 1, work.maxNodes()));
    String nodesText = "the cluster is at its limit of " + limits.maxNodes() + " nodes";
    all.add(
        new Shared(
            new ReachedLimit(ReachedLimit.Kind.CLUSTER_NODES, "", nodesText),
            pool -> 1,
            Math.max(0, limits.maxNodes() - machines.size())));
    for (String resource : limits.maxResources().names()) {
      long amount = limits.maxResources().get(resource);
      String text =
          "another node would pass the cluster's limit of "
              + Resources.format(resource, amount)
              + " "
              + resource;
      for (NodeState node : machines) {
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

  /** All of a NodePool's nodes count against its limits, whether or not a group claims them. */
  private static List<Shared> limitsOf(
      NodePool nodePool, Simulation simulation, List<GrowableGroup> pools) {
    List<Shared> all = new ArrayList<>();
    for (String resource : nodePool.limits().names()) {
      long amount = nodePool.limits().get(resource);
      String text =
          "another node would pass NodePool %s's limit of %s %s"
              .formatted(nodePool.name(), Resources.format(resource, amount), resource);
      for (NodeState node : simulation.state().nodes()) {
        if (nodePool.contains(node.node())) {
          amount = Math.max(0, amount - NodePool.usageOf(node.node(), resource));
        }
      }
      long[] use = new long[pools.size()];
      for (GrowableGroup pool : pools) {
        if (nodePool.equals(pool.group().pool())) {
          use[pool.index()] = NodePool.usageOf(pool.group().template(), resource);
        }
      }
      all.add(
          new Shared(
              new ReachedLimit(ReachedLimit.Kind.GROUP_SIZE, nodePool.name(), text),
              pool -> use[pool.index()],
              amount));
    }
    return all;
  }

  /** Returns a limit on the simulation as a plan names it. */
  public static ReachedLimit limitFor(StopReason reason, Limits limits) {
    return switch (reason) {
      case NODE_LIMIT ->
          new ReachedLimit(
              ReachedLimit.Kind.SIMULATED_NODES,
              "",
              "the limit of " + limits.maxNodes() + " simulated nodes is reached");
      case REPLICA_LIMIT ->
          new ReachedLimit(
              ReachedLimit.Kind.REPLICAS, "", "the limit on simulated replicas is reached");
      case TIME_LIMIT -> new ReachedLimit(ReachedLimit.Kind.TIME, "", "the time limit is reached");
    };
  }

  /** Returns the shared limits, with the amounts that they had before any node was charged. */
  public List<Shared> shared() {
    return shared;
  }

  public void charge(GrowableGroup pool) {
    charge(pool, 1);
  }

  /** Charges some nodes, or gives them back if their number is negative. */
  public void charge(GrowableGroup pool, int nodes) {
    opened[pool.index()] += nodes;
    for (int i = 0; i < left.length; i++) {
      left[i] -= nodes * shared.get(i).usePerNode().applyAsLong(pool);
    }
  }

  public int opened(GrowableGroup pool) {
    return opened[pool.index()];
  }

  /** Returns the group's size with the nodes charged so far. */
  public int size(GrowableGroup pool) {
    return pool.present() + pool.upcoming() + opened(pool);
  }

  /** Returns how many nodes a group may add under its own maximum. */
  public int ownRoom(GrowableGroup pool) {
    return Math.max(0, pool.group().maxSize() - size(pool));
  }

  /** Returns how many nodes a group may add if no other group adds any. */
  public int room(GrowableGroup pool) {
    long room = ownRoom(pool);
    for (int i = 0; i < left.length; i++) {
      long use = shared.get(i).usePerNode().applyAsLong(pool);
      room = use == 0 ? room : Math.min(room, left[i] / use);
    }
    return (int) room;
  }

  /** Returns each limit that forbids another node of a group. */
  public List<ReachedLimit> reached(GrowableGroup pool) {
    List<ReachedLimit> reached = new ArrayList<>();
    NodeGroup group = pool.group();
    // An offering that its pool does not buy is no limit that a user could raise.
    if (ownRoom(pool) == 0 && (group.pool() == null || group.maxSize() > 0)) {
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
