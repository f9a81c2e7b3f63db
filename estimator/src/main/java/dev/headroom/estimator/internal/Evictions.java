package dev.headroom.estimator.internal;

import dev.headroom.core.Node;
import dev.headroom.core.Pod;
import dev.headroom.core.Resources;
import dev.headroom.snapshot.internal.NodeState;
import dev.headroom.snapshot.internal.Run;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;

/** Which pods leave a node that goes or fails, and in what order they look for places. */
public final class Evictions {
  private Evictions() {}

  /**
   * Returns whether a pod lives and dies with its node, or is on its way out, so needs no new
   * place.
   */
  public static boolean staysBehind(Pod pod) {
    return pod.isDaemon() || pod.isMirror() || pod.status().terminating();
  }

  /** Returns the pods that need a new place, as a new list. */
  public static List<Pod> movable(NodeState node) {
    List<Pod> pods = new ArrayList<>(node.pods());
    pods.removeIf(Evictions::staysBehind);
    return pods;
  }

  /** Sorts pods into the order in which they should find places: highest priority, then largest. */
  public static Comparator<Pod> urgentFirst(Resources scale) {
    return Comparator.comparingInt((Pod pod) -> pod.spec().priority())
        .thenComparingDouble(pod -> SizeOrder.share(pod.spec().requests(), scale))
        .reversed();
  }

  /** Takes some pods off the node in a slot, and replaces the node with one that takes no more. */
  public static void close(Simulation simulation, int slot, Predicate<Pod> leaving, Node closed) {
    for (Run run = simulation.at(slot).newest(); run != null; run = run.older()) {
      if (leaving.test(run.pod())) {
        simulation.state().removeRun(simulation.at(slot), run);
      }
    }
    simulation.state().updateNode(simulation.at(slot), closed);
  }
}
