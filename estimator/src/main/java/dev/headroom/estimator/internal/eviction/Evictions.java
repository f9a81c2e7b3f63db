package dev.headroom.estimator.internal.eviction;

import dev.headroom.core.Pod;
import dev.headroom.core.Resources;
import dev.headroom.core.Taint;
import dev.headroom.estimator.internal.lifecycle.PodLifecycle;
import dev.headroom.estimator.internal.scheduling.Simulation;
import dev.headroom.estimator.internal.scheduling.SizeOrder;
import dev.headroom.snapshot.internal.nodes.NodeState;
import dev.headroom.snapshot.internal.nodes.PodRun;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;

/** Which pods leave a node that goes or fails, and in what order they look for places. */
public final class Evictions {
  /** Keeps pods off a node while its own find places. */
  public static final Taint DRAINING = Taint.noSchedule("ToBeDeletedByClusterAutoscaler", "");

  private Evictions() {}

  /** Returns the pods that need a new place, as a new list. */
  public static List<Pod> movable(NodeState node) {
    List<Pod> pods = new ArrayList<>(node.pods());
    pods.removeIf(PodLifecycle::staysBehind);
    return pods;
  }

  /** Sorts pods into the order in which they should find places: highest priority, then largest. */
  public static Comparator<Pod> urgentFirst(Resources scale) {
    return Comparator.comparingInt((Pod pod) -> pod.spec().priority())
        .thenComparingDouble(pod -> SizeOrder.share(pod.spec().requests(), scale))
        .reversed();
  }

  /** Takes some pods off the node in a slot. */
  public static void evict(Simulation simulation, int slot, Predicate<Pod> leaving) {
    for (PodRun run = simulation.at(slot).newest(); run != null; run = run.older()) {
      if (leaving.test(run.pod())) {
        simulation.state().removeRun(simulation.at(slot), run);
      }
    }
  }
}
