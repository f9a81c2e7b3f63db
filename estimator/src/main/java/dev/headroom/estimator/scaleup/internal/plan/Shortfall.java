package dev.headroom.estimator.scaleup.internal.plan;

import dev.headroom.estimator.PodGroup;
import dev.headroom.estimator.Unplaced;
import dev.headroom.estimator.internal.scheduling.Blueprint;
import dev.headroom.estimator.internal.scheduling.Packed;
import dev.headroom.estimator.internal.scheduling.Scheduler;
import dev.headroom.estimator.internal.scheduling.Simulation;
import dev.headroom.estimator.scaleup.ReachedLimit;
import dev.headroom.estimator.scaleup.internal.expansion.DirectGrowth;
import dev.headroom.estimator.scaleup.internal.supply.GrowableGroup;
import dev.headroom.estimator.scaleup.internal.supply.NodeSupply;
import dev.headroom.estimator.scaleup.internal.supply.RemainingGrowth;
import dev.headroom.snapshot.Fork;
import dev.headroom.snapshot.internal.nodes.NodeState;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The pods that a draft leaves out, why, and the limits without which some would fit. */
public record Shortfall(List<Unplaced> pods, Set<ReachedLimit> limits) {
  public static Shortfall of(CandidatePlan draft) {
    return draft
        .supply()
        .packer()
        .inspect(
            draft.packed(),
            new Shortfall(List.of(), Set.of()),
            scheduler -> of(draft.supply(), draft.packed(), scheduler));
  }

  private static Shortfall of(NodeSupply supply, Packed packed, Scheduler scheduler) {
    Set<ReachedLimit> limits = new LinkedHashSet<>();
    RemainingGrowth remaining = supply.remainingAfter(packed.nodes());
    for (GrowableGroup pool : supply.pools()) {
      if (remaining.room(pool) == 0 && wouldHelp(supply.simulation(), pool, packed.leftovers())) {
        limits.addAll(remaining.reached(pool));
      }
    }
    List<Blueprint> blueprints = supply.pools().stream().map(GrowableGroup::blueprint).toList();
    // A gang has given back the nodes with which it met a limit.
    DirectGrowth source = new DirectGrowth(supply, scheduler, packed.leftovers());
    List<Unplaced> pods = scheduler.explain(packed.leftovers(), blueprints, source);
    limits.addAll(source.limitsMet());
    return new Shortfall(pods, limits);
  }

  public static boolean wouldHelp(
      Simulation simulation, GrowableGroup pool, List<PodGroup> leftovers) {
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
  public Shortfall with(List<PodGroup> heldBack, Shortfall together) {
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
