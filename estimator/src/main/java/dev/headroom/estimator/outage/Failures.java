package dev.headroom.estimator.outage;

import dev.headroom.core.Node;
import dev.headroom.core.Pod;
import dev.headroom.core.Resources;
import dev.headroom.core.Taint;
import dev.headroom.estimator.Placement;
import dev.headroom.estimator.PodGroup;
import dev.headroom.estimator.Unplaced;
import dev.headroom.estimator.internal.Evictions;
import dev.headroom.estimator.internal.Grouping;
import dev.headroom.estimator.internal.PodRuns;
import dev.headroom.estimator.internal.PodWarnings;
import dev.headroom.estimator.internal.Relocation;
import dev.headroom.estimator.internal.Simulation;
import dev.headroom.estimator.scaleup.ScaleUpPlan;
import dev.headroom.snapshot.Fork;
import dev.headroom.snapshot.internal.NodeState;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Plays out failures of nodes, one after another, each in a fork of its own. */
final class Failures {
  private static final String UNREACHABLE = "node.kubernetes.io/unreachable";

  /** The pods of one node are nearly all unlike, so grouping them costs more than it saves. */
  private static final int MIN_PODS_TO_GROUP = 256;

  private final Simulation simulation;
  private final Relocation survivors;
  private final PodWarnings warnings;
  private final BitSet lost = new BitSet();
  private final List<Pod> unowned = new ArrayList<>();

  Failures(Simulation simulation) {
    this.simulation = simulation;
    this.survivors = new Relocation(simulation, simulation.slots());
    this.warnings = new PodWarnings(simulation.checker());
  }

  /**
   * Fails some nodes, which must be at least one.
   *
   * @param recovery plans for the stranded pods, while the snapshot still shows the outage
   */
  OutageReport.Scenario play(
      String name, List<NodeState> nodes, Function<List<Pod>, Optional<ScaleUpPlan>> recovery) {
    try (Fork unused = simulation.snapshot().openFork()) {
      List<Pod> displaced = new ArrayList<>();
      for (NodeState node : nodes) {
        fail(node, displaced);
      }
      warnings.addAll(displaced);
      displaced.sort(Evictions.urgentFirst(nodes.get(0).node().allocatable()));
      PodRuns<String> moves = new PodRuns<>();
      List<Unplaced> stranded = explain(relocate(displaced, moves));
      return new OutageReport.Scenario(
          name,
          nodes.stream().map(NodeState::name).toList(),
          moves.expand(Placement::new),
          stranded,
          stranded.isEmpty()
              ? Optional.empty()
              : recovery.apply(stranded.stream().map(Unplaced::pod).toList()));
    } finally {
      survivors.reverted();
      nodes.forEach(node -> lost.clear(node.slot()));
    }
  }

  /**
   * A failed node stays a topology domain. It has no pod slots, for the pods that tolerate
   * everything.
   */
  private void fail(NodeState node, List<Pod> displaced) {
    for (Pod pod : Evictions.movable(node)) {
      displaced.add(pod.replacement());
      if (pod.controller() == null) {
        unowned.add(pod);
      }
    }
    Node failed =
        node.node().toBuilder()
            .taint(Taint.noSchedule(UNREACHABLE, ""))
            .taint(new Taint(UNREACHABLE, "", Taint.Effect.NO_EXECUTE))
            .allocatable(node.node().allocatable().with(Resources.PODS, 0))
            .build();
    Evictions.close(simulation, node.slot(), pod -> true, failed);
    survivors.filled(node.slot());
    lost.set(node.slot());
  }

  /** A pod may need another to be placed first, so this goes round until a round places none. */
  private List<List<Pod>> relocate(List<Pod> displaced, PodRuns<String> moves) {
    List<List<Pod>> waiting =
        displaced.size() < MIN_PODS_TO_GROUP
            ? displaced.stream().map(List::of).toList()
            : Grouping.group(simulation, displaced, List.of()).stream()
                .map(PodGroup::pods)
                .toList();
    for (int before = -1; !waiting.isEmpty() && moves.size() > before; ) {
      before = moves.size();
      List<List<Pod>> left = new ArrayList<>();
      for (List<Pod> pods : waiting) {
        List<Pod> refused = survivors.place(pods, slot -> !lost.get(slot), moves);
        if (!refused.isEmpty()) {
          left.add(refused);
        }
      }
      waiting = left;
    }
    return waiting;
  }

  private List<Unplaced> explain(List<List<Pod>> stranded) {
    return simulation.explain(
        stranded, pod -> simulation.reasons(pod, simulation.state().occupiedSlots()).toMap());
  }

  List<String> warnings() {
    List<String> all = new ArrayList<>(warnings.toList());
    if (!unowned.isEmpty()) {
      all.add(
          unowned.get(0).id()
              + (unowned.size() == 1 ? " has" : " and " + (unowned.size() - 1) + " more pods have")
              + " no controller: room is sought for such pods, but nothing would make them anew");
    }
    return all;
  }
}
