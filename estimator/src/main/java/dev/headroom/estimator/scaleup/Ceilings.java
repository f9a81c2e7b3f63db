package dev.headroom.estimator.scaleup;

import dev.headroom.estimator.internal.Simulation;
import dev.headroom.predicates.internal.NodeRule;
import dev.headroom.predicates.internal.PodCheck;
import dev.headroom.predicates.internal.ResourceRule;
import dev.headroom.predicates.internal.Rule;
import dev.headroom.snapshot.Fork;
import dev.headroom.snapshot.internal.NodeState;
import java.util.Arrays;
import java.util.List;

/**
 * The most copies of a pod that a node could ever take, whatever else is added to the cluster. Only
 * rules whose refusals last are asked. While open, the simulation has a fresh node of each group.
 */
final class Ceilings implements AutoCloseable {
  private final Fork fork;
  private final List<NodeState> fresh;

  Ceilings(Inventory inventory) {
    Simulation simulation = inventory.simulation();
    this.fork = simulation.snapshot().openFork();
    this.fresh =
        inventory.pools().stream().map(pool -> pool.addNode(simulation, "-fresh")).toList();
  }

  /** Returns a node of each group, with nothing but its own pods. */
  List<NodeState> freshNodes() {
    return fresh;
  }

  /** Returns the ceiling on a new node of each group. */
  int[] onNewNodes(PodCheck check) {
    int[] ceilings = new int[fresh.size()];
    Arrays.setAll(ceilings, pool -> on(check, fresh.get(pool)));
    return ceilings;
  }

  static int on(PodCheck check, NodeState node) {
    int ceiling = Integer.MAX_VALUE;
    List<Rule> rules = check.rules();
    for (int i = 0; i < rules.size(); i++) {
      Rule rule = rules.get(i);
      if (lasts(check, rule)) {
        if (!rule.accepts(node)) {
          return 0;
        }
        ceiling = rule.expires() ? ceiling : Math.min(ceiling, rule.room(node));
      }
    }
    return ceiling;
  }

  /** Returns whether a node that refuses the pod may take it once other pods or nodes are there. */
  static boolean mayRelent(PodCheck check) {
    return check.isOpaque() || !check.rules().stream().allMatch(rule -> lasts(check, rule));
  }

  private static boolean lasts(PodCheck check, Rule rule) {
    return check.isOpaque()
        ? rule instanceof ResourceRule || (rule instanceof NodeRule && check.podRefusal() == null)
        : !rule.mayRelent() && !rule.dependsOnOtherNodes();
  }

  @Override
  public void close() {
    fork.close();
  }
}
