package dev.headroom.estimator.internal;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.Node;
import dev.headroom.core.Pod;
import dev.headroom.estimator.PodGroup;
import dev.headroom.estimator.Unplaced;
import dev.headroom.predicates.internal.PodCheck;
import dev.headroom.predicates.internal.ReasonCounts;
import dev.headroom.snapshot.Fork;
import dev.headroom.snapshot.internal.NodeState;
import it.unimi.dsi.fastutil.objects.Object2IntOpenHashMap;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * One attempt at placing pods first-fit on some present nodes and on new ones, in a fork that
 * closing reverts.
 */
public final class PackingAttempt implements AutoCloseable {
  private final Simulation simulation;
  private final Fork fork;
  private final Candidates candidates;
  private final List<Packed.Opened> opened = new ArrayList<>();
  private final Object2IntOpenHashMap<Blueprint> counts = new Object2IntOpenHashMap<>();
  private final PodRuns<String> placements = new PodRuns<>();
  private boolean hitNodeLimit;
  private boolean sensitive;
  private boolean settled = true;

  /** Starts with some present slots as the first candidates. */
  public PackingAttempt(Simulation simulation, int[] presentSlots) {
    this.simulation = simulation;
    this.candidates = new Candidates(simulation.state(), presentSlots);
    this.fork = simulation.snapshot().openFork();
  }

  public Simulation simulation() {
    return simulation;
  }

  public List<Packed.Opened> opened() {
    return opened;
  }

  /** Returns how many nodes have been opened from a blueprint. O(1). */
  public int opened(Blueprint blueprint) {
    return counts.getInt(blueprint);
  }

  /** Adds a node as the last candidate, whatever the limits say, and returns its slot. */
  public int open(Blueprint blueprint) {
    Packed.Opened node = new Packed.Opened(blueprint, nextNode(blueprint));
    int slot = blueprint.addTo(simulation.state(), node.node()).slot();
    keep(node, slot);
    return slot;
  }

  private Node nextNode(Blueprint blueprint) {
    return Blueprint.freelyNamed(blueprint.node(opened(blueprint) + 1), simulation.state());
  }

  private void keep(Packed.Opened node, int slot) {
    candidates.append(slot);
    opened.add(node);
    counts.addTo(node.blueprint(), 1);
    settled &= !sensitive && (placements.size() == 0 || !node.blueprint().declaresTerms());
  }

  /**
   * Places groups in their order, opening nodes as needed, and returns what is left. Leftovers are
   * tried again as long as that helps, since a later pod can be what an earlier one waits for.
   *
   * @param supply gives the blueprints that may still be opened, best first
   */
  public List<PodGroup> pack(List<PodGroup> groups, Supplier<List<Blueprint>> supply) {
    List<PodGroup> waiting = groups;
    int placedBefore = -1;
    while (!waiting.isEmpty() && placements.size() > placedBefore) {
      placedBefore = placements.size();
      List<PodGroup> left = new ArrayList<>();
      for (PodGroup group : waiting) {
        List<Pod> unplaced =
            group.pods().isEmpty() || simulation.budget().ranOut()
                ? group.pods()
                : pack(group, supply);
        if (!unplaced.isEmpty()) {
          left.add(unplaced.size() == group.pods().size() ? group : PodGroup.ofAlike(unplaced));
        }
      }
      waiting = left;
    }
    return waiting;
  }

  private List<Pod> pack(PodGroup group, Supplier<List<Blueprint>> supply) {
    List<Pod> pods = group.pods();
    FirstFit fit =
        new FirstFit(
            simulation,
            candidates,
            pods,
            (first, count, position, node) -> placements.add(pods, first, count, node.name()));
    List<Pod> unplaced = List.of();
    while (!fit.isDone()) {
      int before = fit.next();
      boolean depends = fit.check().dependsOnOtherNodes();
      if (fit.step() || (!simulation.budget().ranOut() && openFor(fit, supply.get()))) {
        sensitive |= depends || fit.check().dependsOnOtherNodes();
      } else {
        unplaced = joined(unplaced, pods.subList(before, before + fit.skip()));
      }
    }
    return unplaced;
  }

  private static List<Pod> joined(List<Pod> earlier, List<Pod> more) {
    if (earlier.isEmpty()) {
      return more;
    }
    List<Pod> all = earlier instanceof ArrayList ? earlier : new ArrayList<>(earlier);
    all.addAll(more);
    return all;
  }

  private boolean openFor(FirstFit fit, List<Blueprint> blueprints) {
    for (int i = 0; i < blueprints.size(); i++) {
      Packed.Opened trial = new Packed.Opened(blueprints.get(i), nextNode(blueprints.get(i)));
      try (Fork attempt = simulation.snapshot().openFork()) {
        NodeState node = trial.blueprint().addTo(simulation.state(), trial.node());
        fit.clusterChanged();
        if (fit.check().accepts(node)) {
          if (opened.size() < simulation.budget().limits().maxNodes()) {
            attempt.commit();
            keep(trial, node.slot());
            fit.placeOnLast();
            return true;
          }
          hitNodeLimit = true;
        }
      }
      fit.clusterChanged();
    }
    return false;
  }

  /** Places as many of some like pods on one node as its filters allow, and returns how many. */
  public int placeOn(int slot, List<Pod> pods, int first, int count) {
    int done = 0;
    PodCheck check = null;
    while (done < count) {
      check =
          check != null && check.isCurrent() ? check : simulation.prepare(pods.get(first + done));
      NodeState node = simulation.at(slot);
      if (!check.accepts(node)) {
        break;
      }
      int copies = Math.min(count - done, check.room(node));
      simulation.state().addSimulated(node, check.pod(), pods, first + done, copies);
      sensitive |= check.dependsOnOtherNodes();
      done += copies;
    }
    placements.add(pods, first, done, simulation.at(slot).name());
    return done;
  }

  /**
   * Opens a packing's nodes, then makes those of its placements that pass. Returns the pods
   * refused.
   */
  public List<PodGroup> replay(List<Packed.Opened> nodes, PodRuns<String> planned) {
    for (Packed.Opened node : nodes) {
      keep(node, node.blueprint().addTo(simulation.state(), node.node()).slot());
    }
    List<PodGroup> refused = new ArrayList<>();
    for (PodRuns.Slice<String> slice : planned.slices()) {
      int slot = requireNonNull(simulation.state().node(slice.tag())).slot();
      int done = placeOn(slot, slice.pods(), slice.first(), slice.count());
      if (done < slice.count()) {
        refused.add(
            PodGroup.ofAlike(
                slice.pods().subList(slice.first() + done, slice.first() + slice.count())));
      }
    }
    return refused;
  }

  /**
   * Says why pods have no place: the refusals of every candidate, and of a fresh node of each
   * blueprint.
   */
  public List<Unplaced> explain(List<PodGroup> leftovers, List<Blueprint> blueprints) {
    return simulation.explain(
        leftovers.stream().map(PodGroup::pods).toList(), pod -> reasons(pod, blueprints));
  }

  private Map<String, Integer> reasons(Pod pod, List<Blueprint> blueprints) {
    ReasonCounts reasons = simulation.reasons(pod, candidates.slots());
    for (Blueprint blueprint : blueprints) {
      try (Fork unused = simulation.snapshot().openFork()) {
        NodeState fresh = blueprint.addTo(simulation.state(), nextNode(blueprint));
        reasons.add(simulation.prepare(pod).refusal(fresh));
      }
    }
    return reasons.toMap();
  }

  /** Returns the outcome so far; nothing more may be placed afterwards. */
  public Packed result(List<PodGroup> leftovers) {
    return new Packed(opened, placements, leftovers, hitNodeLimit, settled);
  }

  @Override
  public void close() {
    fork.close();
  }
}
