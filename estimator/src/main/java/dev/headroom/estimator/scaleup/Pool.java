package dev.headroom.estimator.scaleup;

import dev.headroom.core.Labels;
import dev.headroom.core.Node;
import dev.headroom.core.NodeGroup;
import dev.headroom.core.Resources;
import dev.headroom.estimator.internal.Blueprint;
import dev.headroom.estimator.internal.Simulation;
import dev.headroom.snapshot.internal.NodeState;
import java.util.Objects;

/**
 * A node group, made ready for planning.
 *
 * @param index its place in the request
 * @param present its nodes in the cluster
 * @param upcoming the nodes that it has been asked for and lacks
 */
record Pool(int index, NodeGroup group, Blueprint blueprint, int present, int upcoming) {
  Resources allocatable() {
    return blueprint.template().node().allocatable();
  }

  Labels labels() {
    return blueprint.template().node().labels();
  }

  boolean isPriced() {
    return group.pricePerHour() != null;
  }

  /** Returns the price of one node; infinite if it is not known. */
  double price() {
    return Objects.requireNonNullElse(group.pricePerHour(), Double.POSITIVE_INFINITY);
  }

  /** Adds a node outside any packing, under a name that starts as given. */
  NodeState addNode(Simulation simulation, String suffix) {
    Node wanted = blueprint.node(0).named(group.name() + suffix);
    return blueprint.addTo(simulation.state(), Blueprint.freelyNamed(wanted, simulation.state()));
  }

  GroupGrowth grownBy(int newNodes) {
    return new GroupGrowth(group, present, upcoming, newNodes);
  }
}
