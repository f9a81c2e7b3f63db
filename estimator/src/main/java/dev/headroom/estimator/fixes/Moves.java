package dev.headroom.estimator.fixes;

import dev.headroom.core.DisruptionBudget;
import dev.headroom.core.GangMember;
import dev.headroom.core.Pod;
import dev.headroom.estimator.Placement;
import dev.headroom.estimator.internal.DisruptionBudgetIndex;
import dev.headroom.estimator.internal.eviction.BudgetAccount;
import dev.headroom.estimator.internal.lifecycle.PodLifecycle;
import dev.headroom.estimator.internal.scheduling.FirstFit;
import dev.headroom.estimator.internal.scheduling.NodeSource;
import dev.headroom.estimator.internal.scheduling.PodQueue;
import dev.headroom.estimator.internal.scheduling.PodRuns;
import dev.headroom.estimator.internal.scheduling.Scheduler;
import dev.headroom.estimator.internal.scheduling.Simulation;
import dev.headroom.estimator.internal.scheduling.SizeOrder;
import dev.headroom.estimator.scaledown.ScaleDownRequest;
import dev.headroom.estimator.scaledown.internal.DrainRules;
import dev.headroom.snapshot.Fork;
import dev.headroom.snapshot.internal.nodes.NodeState;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds few running pods whose moving makes room on a node. Only pods that an autoscaler would
 * evict may move, within what their disruption budgets allow now.
 */
final class Moves {
  /** How often the choice is made again because one of the chosen pods had nowhere to go. */
  private static final int RETRIES = 3;

  private final Simulation simulation;
  private final int[] staying;
  private final DisruptionBudgetIndex budgets;
  private final DrainRules rules;
  private final Map<Pod, Boolean> mobile = new HashMap<>();

  Moves(Simulation simulation, int[] staying, @Nullable Instant now) {
    this.simulation = simulation;
    this.staying = staying;
    this.budgets = new DisruptionBudgetIndex(simulation.state().objects());
    this.rules =
        new DrainRules(ScaleDownRequest.builder().now(now).build(), budgets, simulation.state());
  }

  /**
   * Returns moves after which a node takes a pod, or none.
   *
   * @param blockers pods that are in the way, wherever they are
   */
  List<Placement> clear(int slot, Pod pod, List<Pod> blockers) {
    NodeState node = simulation.at(slot);
    List<Pod> candidates = new ArrayList<>(new LinkedHashSet<>(concat(node.pods(), blockers)));
    candidates.removeIf(each -> !mobile.computeIfAbsent(each, this::isMobile));
    candidates.sort(
        Comparator.comparingDouble(
            each -> SizeOrder.share(each.spec().requests(), pod.spec().requests())));
    for (int round = 0; round <= RETRIES; round++) {
      List<Pod> chosen = choose(slot, pod, withinBudgets(candidates));
      if (chosen.isEmpty()) {
        break;
      }
      List<Placement> moves = rehouse(slot, pod, chosen);
      if (moves.size() == chosen.size()) {
        return moves;
      }
      candidates.remove(chosen.get(moves.size()));
    }
    return List.of();
  }

  private static List<Pod> concat(List<Pod> some, List<Pod> more) {
    return Stream.concat(some.stream(), more.stream()).toList();
  }

  /** Returns whether a pod may be evicted, and some other node has room for it now. */
  private boolean isMobile(Pod pod) {
    NodeState node = simulation.state().nodeOf(pod.namespace(), pod.name());
    if (node == null
        || PodLifecycle.staysBehind(pod)
        || GangMember.of(pod) != null
        || !simulation.checker().warnings(pod).isEmpty()
        || rules.check(node.name(), pod) != null
        || !isAllowed(List.of(pod))) {
      return false;
    }
    try (Scheduler scheduler = elsewhereThan(node.slot())) {
      remove(pod);
      return scheduler
          .place(PodQueue.ofEach(List.of(pod.replacement())), NodeSource.NONE)
          .isEmpty();
    }
  }

  private Scheduler elsewhereThan(int slot) {
    return new Scheduler(
        simulation, () -> new FirstFit(simulation, staying), other -> other != slot);
  }

  private boolean isAllowed(List<Pod> pods) {
    Map<DisruptionBudget, List<Pod>> covered = new HashMap<>();
    for (Pod pod : pods) {
      budgets
          .covering(pod)
          .forEach(each -> covered.computeIfAbsent(each, unused -> new ArrayList<>()).add(pod));
    }
    return covered.entrySet().stream()
        .allMatch(
            each ->
                BudgetAccount.of(each.getKey()).evict(each.getValue(), false, 0)
                    instanceof BudgetAccount.Granted);
  }

  /** Returns as many as may all be evicted at once, in their order; the largest are preferred. */
  private List<Pod> withinBudgets(List<Pod> smallestFirst) {
    if (isAllowed(smallestFirst)) {
      return smallestFirst;
    }
    List<Pod> allowed = new ArrayList<>();
    for (int i = smallestFirst.size() - 1; i >= 0; i--) {
      allowed.add(0, smallestFirst.get(i));
      if (!isAllowed(allowed)) {
        allowed.remove(0);
      }
    }
    return allowed;
  }

  /** Returns the smallest pod that is enough, or else some of which none can be spared. */
  private List<Pod> choose(int slot, Pod pod, List<Pod> smallestFirst) {
    if (smallestFirst.isEmpty() || !fitsWithout(slot, pod, smallestFirst)) {
      return List.of();
    }
    for (Pod each : smallestFirst) {
      if (fitsWithout(slot, pod, List.of(each))) {
        return List.of(each);
      }
    }
    List<Pod> chosen = new ArrayList<>(smallestFirst);
    for (Pod each : smallestFirst) {
      chosen.remove(each);
      if (!fitsWithout(slot, pod, chosen)) {
        chosen.add(each);
      }
    }
    Collections.reverse(chosen);
    return chosen;
  }

  private boolean fitsWithout(int slot, Pod pod, List<Pod> gone) {
    try (Fork unused = simulation.snapshot().openFork()) {
      gone.forEach(this::remove);
      return simulation.prepare(pod).accepts(simulation.at(slot));
    }
  }

  /**
   * Finds nodes for some pods, up to the first that has none. The pod goes first here, so that none
   * of them takes a place that is in its way again.
   */
  private List<Placement> rehouse(int slot, Pod pod, List<Pod> chosen) {
    List<Placement> moves = new ArrayList<>();
    try (Scheduler scheduler = elsewhereThan(slot)) {
      chosen.forEach(this::remove);
      scheduler.placeOn(simulation.at(slot).name(), List.of(pod), 0, 1);
      for (Pod each : chosen) {
        if (!scheduler
            .place(PodQueue.ofEach(List.of(each.replacement())), NodeSource.NONE)
            .isEmpty()) {
          break;
        }
        List<PodRuns.Slice<String>> placed = scheduler.placements().slices();
        moves.add(new Placement(each, placed.get(placed.size() - 1).tag()));
      }
    }
    return moves;
  }

  private void remove(Pod pod) {
    simulation.snapshot().removePod(pod.namespace(), pod.name());
  }
}
