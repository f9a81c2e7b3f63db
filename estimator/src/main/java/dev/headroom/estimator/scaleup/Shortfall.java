package dev.headroom.estimator.scaleup;

import dev.headroom.estimator.PodGroup;
import dev.headroom.estimator.Unplaced;
import dev.headroom.estimator.internal.Blueprint;
import dev.headroom.estimator.internal.Packed;
import dev.headroom.estimator.internal.PackingAttempt;
import dev.headroom.estimator.internal.Simulation;
import dev.headroom.snapshot.Fork;
import dev.headroom.snapshot.internal.NodeState;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The pods that a draft leaves out, why, and the limits without which some would fit. */
record Shortfall(List<Unplaced> pods, Set<ReachedLimit> limits) {
  static Shortfall of(Draft draft) {
    Inventory inventory = draft.inventory();
    Simulation simulation = inventory.simulation();
    Packed packed = draft.packed();
    Set<ReachedLimit> limits = new LinkedHashSet<>();
    if (packed.leftovers().isEmpty()) {
      return new Shortfall(List.of(), limits);
    }
    Allowance allowance = inventory.allowanceAfter(packed.nodes());
    try (PackingAttempt packing = new PackingAttempt(simulation, inventory.slots())) {
      packing.replay(packed.nodes(), packed.placements());
      for (Pool pool : inventory.pools()) {
        if (allowance.room(pool) == 0 && wouldHelp(simulation, pool, packed.leftovers())) {
          limits.addAll(allowance.reached(pool));
        }
      }
      List<Blueprint> blueprints = inventory.pools().stream().map(Pool::blueprint).toList();
      return new Shortfall(packing.explain(packed.leftovers(), blueprints), limits);
    }
  }

  static boolean wouldHelp(Simulation simulation, Pool pool, List<PodGroup> leftovers) {
    try (Fork unused = simulation.snapshot().openFork()) {
      NodeState fresh = pool.addNode(simulation, "-fresh");
      return leftovers.stream().anyMatch(g -> simulation.prepare(g.pods().get(0)).accepts(fresh));
    }
  }

  /**
   * Adds pods that are held back because not all of them fit.
   *
   * @param together the shortfall of the draft that tried to place them
   */
  Shortfall with(List<PodGroup> heldBack, Shortfall together) {
    Map<String, Map<String, Integer>> reasons = new HashMap<>();
    together.pods.forEach(each -> reasons.put(each.pod().id(), each.reasons()));
    List<Unplaced> all = new ArrayList<>(pods);
    for (PodGroup group : heldBack) {
      group
          .pods()
          .forEach(pod -> all.add(new Unplaced(pod, reasons.getOrDefault(pod.id(), Map.of()))));
    }
    Set<ReachedLimit> allLimits = new LinkedHashSet<>(together.limits);
    allLimits.addAll(limits);
    return new Shortfall(Collections.unmodifiableList(all), allLimits);
  }
}
