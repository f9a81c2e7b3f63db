package dev.headroom.estimator.scaleup;

import dev.headroom.estimator.Placement;
import dev.headroom.estimator.Unplaced;
import java.util.List;
import java.util.OptionalDouble;

/**
 * The nodes to add, and where each pod goes. Immutable.
 *
 * @param lowerBound no plan that places the same pods within the limits has fewer new nodes
 * @param costPerHour the price of the new nodes, if each has one
 * @param costLowerBound the like of {@code lowerBound} for the cost; present with the cost
 * @param groups every node group, in the request's order
 * @param placements on present, upcoming and new nodes, in an order in which each passes the
 *     filters once all those nodes exist
 * @param unschedulable the pods with no place; their reasons count each present, upcoming and new
 *     node, and one more node of each group, which {@link dev.headroom.predicates.Reasons} tells
 *     apart
 * @param stoppedBy the limits that kept pods out, or that cut the search short
 * @param decisions the rounds of the first-fit plan, from which every packing starts
 * @param warnings what was doubtful or could not be simulated
 */
public record ScaleUpPlan(
    List<NewNode> newNodes,
    int lowerBound,
    OptionalDouble costPerHour,
    OptionalDouble costLowerBound,
    List<GroupGrowth> groups,
    List<Placement> placements,
    List<Unplaced> unschedulable,
    List<ReachedLimit> stoppedBy,
    List<Decision> decisions,
    List<SetAsidePod> setAside,
    List<UpcomingNode> upcoming,
    List<String> warnings) {
  /** Returns whether every pod that was not set aside has a place. */
  public boolean isComplete() {
    return unschedulable.isEmpty();
  }
}
