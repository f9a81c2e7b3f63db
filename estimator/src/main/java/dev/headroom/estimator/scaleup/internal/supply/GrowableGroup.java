package dev.headroom.estimator.scaleup.internal.supply;

import dev.headroom.core.Labels;
import dev.headroom.core.NodeGroup;
import dev.headroom.core.Resources;
import dev.headroom.estimator.internal.scheduling.Blueprint;
import dev.headroom.estimator.internal.scheduling.Simulation;
import dev.headroom.estimator.scaleup.GroupGrowth;
import dev.headroom.snapshot.internal.nodes.NodeState;

/**
 * A node group, made ready for planning.
 *
 * @param index its place in the request
 * @param present its nodes in the cluster
 * @param upcoming the nodes that it has been asked for and lacks
 */
public record GrowableGroup(
    int index, NodeGroup group, Blueprint blueprint, int present, int upcoming) {
  public Resources allocatable() {
    return blueprint.template().node().allocatable();
  }

  public Labels labels() {
    return blueprint.template().node().labels();
  }

  public boolean isPriced() {
    return group.pricePerHour() != null;
  }

  /** Returns the price of one node; infinite if it is not known. */
  public double price() {
    Double price = group.pricePerHour();
    return price == null ? Double.POSITIVE_INFINITY : price;
  }

  /** Adds a node outside any packing, under a name that starts as given. */
  public NodeState addNode(Simulation simulation, String suffix) {
    return blueprint.addTo(
        simulation.state(), blueprint.node(group.name() + suffix, simulation.state()));
  }

  public GroupGrowth grownBy(int newNodes) {
    return new GroupGrowth(group, present, upcoming, newNodes);
  }
}
