package dev.headroom.estimator.internal;

import dev.headroom.estimator.PodGroup;
import dev.headroom.estimator.Unplaced;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Turns a packing into a plan that replays with all its new nodes present from the start.
 *
 * <p>Opening a node adds a spread domain, which can make earlier placements wrong. When a replay
 * shows that, the packing is done again with the nodes already open. Each round has more nodes than
 * the last, and a round that opens none replays by construction, so this ends.
 */
public final class Packer {
  /** Places pods in a packing that may already have new nodes, and returns the pods left over. */
  @FunctionalInterface
  public interface Script {
    List<PodGroup> run(PackingAttempt packing);
  }

  private final Simulation simulation;
  private final int[] presentSlots;

  public Packer(Simulation simulation, int[] presentSlots) {
    this.simulation = simulation;
    this.presentSlots = presentSlots.clone();
  }

  /** Returns a settled packing. Like every method here, it leaves the snapshot as it was. */
  public Packed pack(Script script) {
    return settle(attempt(List.of(), script), script);
  }

  /** Runs a script once, with some nodes open from the start. */
  public Packed attempt(List<Blueprint> alreadyOpen, Script script) {
    try (PackingAttempt packing = new PackingAttempt(simulation, presentSlots)) {
      alreadyOpen.forEach(packing::open);
      return packing.result(script.run(packing));
    }
  }

  /** Repacks with a script until the plan replays, and drops the new nodes that end up unused. */
  public Packed settle(Packed first, Script script) {
    Packed packed = first;
    while (!packed.settled()) {
      Packed replayed = replayed(packed, packed.nodes());
      if (replayed.placements().size() == packed.placements().size()) {
        return withoutUnusedNodes(replayed);
      }
      packed = attempt(packed.nodes().stream().map(Packed.Opened::blueprint).toList(), script);
      if (simulation.budget().ranOut()) {
        packed = replayed;
      }
    }
    return withoutUnusedNodes(packed);
  }

  private Packed withoutUnusedNodes(Packed packed) {
    if (usesNodesInOrder(packed)) {
      return packed;
    }
    Set<String> used = new HashSet<>(2 * packed.nodes().size());
    for (PodRuns.Slice<String> slice : packed.placements().slices()) {
      used.add(slice.tag());
    }
    List<Packed.Opened> kept =
        packed.nodes().stream().filter(opened -> used.contains(opened.node().name())).toList();
    if (kept.size() == packed.nodes().size()) {
      return packed;
    }
    Packed smaller = replayed(packed, kept);
    return smaller.placements().size() == packed.placements().size() ? smaller : packed;
  }

  /** The usual case, seen without hashing every name: each node got a pod as it was opened. */
  private static boolean usesNodesInOrder(Packed packed) {
    int used = 0;
    for (PodRuns.Slice<String> slice : packed.placements().slices()) {
      if (used < packed.nodes().size()
          && slice.tag().equals(packed.nodes().get(used).node().name())) {
        used++;
      }
    }
    return used == packed.nodes().size();
  }

  /** Returns what remains of a packing when it is replayed on some of its nodes. */
  private Packed replayed(Packed packed, List<Packed.Opened> nodes) {
    try (PackingAttempt packing = new PackingAttempt(simulation, presentSlots)) {
      List<PodGroup> leftovers = packing.replay(nodes, packed.placements());
      leftovers.addAll(packed.leftovers());
      return new Packed(
          nodes, packing.result(leftovers).placements(), leftovers, packed.hitNodeLimit(), true);
    }
  }

  /** Says why a settled packing's leftovers have no place; see {@link PackingAttempt#explain}. */
  public List<Unplaced> explain(Packed packed, List<Blueprint> blueprints) {
    if (packed.leftovers().isEmpty()) {
      return List.of();
    }
    try (PackingAttempt packing = new PackingAttempt(simulation, presentSlots)) {
      packing.replay(packed.nodes(), packed.placements());
      return packing.explain(packed.leftovers(), blueprints);
    }
  }
}
