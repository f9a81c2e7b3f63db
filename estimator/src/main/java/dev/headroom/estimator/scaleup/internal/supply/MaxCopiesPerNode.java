package dev.headroom.estimator.scaleup.internal.supply;

import dev.headroom.estimator.internal.scheduling.Simulation;
import dev.headroom.predicates.internal.contract.Reads;
import dev.headroom.predicates.internal.framework.PodCheck;
import dev.headroom.snapshot.Fork;
import dev.headroom.snapshot.internal.nodes.NodeState;
import java.util.Arrays;
import java.util.List;

/**
 * The most copies of a pod that a node could ever take, whatever else is added to the cluster. Only
 * constraints whose refusals last are asked. While open, the simulation has a fresh node of each
 * group.
 */
public final class MaxCopiesPerNode implements AutoCloseable {
  private final Fork fork;
  private final List<NodeState> fresh;

  public MaxCopiesPerNode(NodeSupply supply) {
    Simulation simulation = supply.simulation();
    this.fork = simulation.snapshot().openFork();
    this.fresh = supply.pools().stream().map(pool -> pool.addNode(simulation, "-fresh")).toList();
  }

  /** Returns a node of each group, with nothing but its own pods. */
  public List<NodeState> freshNodes() {
    return fresh;
  }

  /** Returns the ceiling on a new node of each group. */
  public int[] onNewNodes(PodCheck check) {
    int[] ceilings = new int[fresh.size()];
    Arrays.setAll(ceilings, pool -> on(check, fresh.get(pool)));
    return ceilings;
  }

  public static int on(PodCheck check, NodeState node) {
    return check.ceiling(node, Reads.PODS);
  }

  @Override
  public void close() {
    fork.close();
  }
}
