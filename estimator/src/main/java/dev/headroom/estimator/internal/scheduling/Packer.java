package dev.headroom.estimator.internal.scheduling;

import dev.headroom.core.GangMember;
import dev.headroom.estimator.PodGroup;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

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
    List<PodGroup> run(Scheduler scheduler);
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
    try (Scheduler scheduler = Scheduler.firstFit(simulation, presentSlots)) {
      alreadyOpen.forEach(scheduler::open);
      return scheduler.result(script.run(scheduler));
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
      if (simulation.deadline().ranOut()) {
        packed = replayed;
      }
    }
    return withoutUnusedNodes(packed);
  }

  /** Returns a packing without its unused nodes, unless it does not replay. */
  public Optional<Packed> verified(Packed packed) {
    Packed replayed = packed.settled() ? packed : replayed(packed, packed.nodes());
    return replayed.placements().size() == packed.placements().size()
        ? Optional.of(withoutUnusedNodes(replayed))
        : Optional.empty();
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
    List<PodGroup> leftovers = new ArrayList<>();
    PodRuns<String> passed;
    try (Scheduler scheduler = Scheduler.firstFit(simulation, presentSlots)) {
      scheduler.replay(nodes, packed.placements()).forEach(each -> leftovers.add(each.pods()));
      passed = scheduler.placements();
    }
    Set<Gang.Id> broken = Gang.among(leftovers).keySet();
    leftovers.addAll(packed.leftovers());
    if (broken.isEmpty()) {
      return new Packed(nodes, passed, leftovers, packed.hitNodeLimit(), true);
    }
    // A gang that loses a member gives up all its places, which others may have relied on.
    PodRuns<String> kept = new PodRuns<>();
    for (PodRuns.Slice<String> slice : passed.slices()) {
      PodGroup pods =
          PodGroup.ofAlike(slice.pods().subList(slice.first(), slice.first() + slice.count()));
      if (Gang.includes(pods) && broken.contains(Gang.Id.of(pods.pods().get(0)))) {
        leftovers.add(pods);
      } else {
        kept.add(slice.pods(), slice.first(), slice.count(), slice.tag());
      }
    }
    return replayed(new Packed(nodes, kept, leftovers, packed.hitNodeLimit(), false), nodes);
  }

  /** Returns whether a settled packing leaves no gang short of members, or outside its domain. */
  public boolean keepsGangs(Packed packed) {
    if (packed.placements().slices().stream()
        .allMatch(slice -> GangMember.of(slice.pods().get(slice.first())) == null)) {
      return true;
    }
    try (Scheduler scheduler = Scheduler.firstFit(simulation, presentSlots)) {
      scheduler.replay(packed.nodes(), packed.placements());
      return Gang.areWhole(scheduler);
    }
  }

  /** Asks about a settled packing's leftovers, if it has any, with the packing in place. */
  public <T> T inspect(Packed packed, T withoutLeftovers, Function<Scheduler, T> question) {
    if (packed.leftovers().isEmpty()) {
      return withoutLeftovers;
    }
    try (Scheduler scheduler = Scheduler.firstFit(simulation, presentSlots)) {
      scheduler.replay(packed.nodes(), packed.placements());
      return question.apply(scheduler);
    }
  }
}
