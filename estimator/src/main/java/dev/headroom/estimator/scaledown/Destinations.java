package dev.headroom.estimator.scaledown;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.Pod;
import dev.headroom.estimator.internal.PodRuns;
import dev.headroom.estimator.internal.Relocation;
import dev.headroom.estimator.internal.Simulation;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where drained pods go: first to the nodes that are known to stay, then to the most worth keeping.
 */
final class Destinations {
  private final Simulation simulation;
  private final Relocation staying;
  private final Relocation all;

  Destinations(Simulation simulation, int[] keepOrder) {
    this.simulation = simulation;
    this.staying = new Relocation(simulation, new int[0]);
    this.all = new Relocation(simulation, keepOrder);
  }

  void keep(int slot) {
    if (!staying.contains(slot)) {
      staying.append(slot);
    }
  }

  /** Places a pod on any node but one, and returns the node's name, or null if none takes it. */
  @Nullable String place(Pod pod, int avoidedSlot) {
    PodRuns<String> placed = new PodRuns<>();
    List<Pod> left = staying.place(List.of(pod), slot -> slot != avoidedSlot, placed);
    if (!left.isEmpty() && !all.place(left, slot -> slot != avoidedSlot, placed).isEmpty()) {
      return null;
    }
    String node = placed.slices().get(0).tag();
    filled(requireNonNull(simulation.state().node(node)).slot());
    return node;
  }

  void filled(int slot) {
    staying.filled(slot);
    all.filled(slot);
  }

  void committed() {
    staying.committed();
    all.committed();
  }

  void reverted() {
    staying.reverted();
    all.reverted();
  }
}
