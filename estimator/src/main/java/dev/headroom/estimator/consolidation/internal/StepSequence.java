package dev.headroom.estimator.consolidation.internal;

import dev.headroom.estimator.consolidation.ConsolidationPlan.Step;
import dev.headroom.estimator.internal.scheduling.Simulation;
import dev.headroom.estimator.scaledown.ScaleDownPlan.Blocked;
import dev.headroom.estimator.scaledown.ScaleDownPlan.Cause;
import dev.headroom.snapshot.Fork;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The steps so far, carried out in the simulation, with those that save most for each move first.
 *
 * <p>It is an insertion sort in which each step has a fork of its own. A new step rises past the
 * worse ones that it does not rely on, if they still replay behind it. Where it cannot pass, the
 * two become one step. Either way they end in the same cluster, so ordering never costs a saving.
 */
final class StepSequence {
  private static final double ROUNDING = 1e-9;

  private final Simulation simulation;
  private final Stepper stepper;
  private final int maxMoves;
  private final List<Step> steps = new ArrayList<>();
  private final List<Fork> forks = new ArrayList<>();

  StepSequence(Simulation simulation, Stepper stepper, int maxMoves) {
    this.simulation = simulation;
    this.stepper = stepper;
    this.maxMoves = maxMoves;
  }

  /** Orders the steps that save most for each move first, and then those that save most. */
  static Comparator<Step> bestFirst() {
    return Comparator.comparingDouble(StepSequence::yieldOf)
        .thenComparingDouble(Step::savingsPerHour)
        .reversed();
  }

  private static double yieldOf(Step step) {
    return step.savingsPerHour() / step.moves().size();
  }

  private static boolean beats(Step one, Step other) {
    return yieldOf(one) > yieldOf(other) * (1 + ROUNDING);
  }

  List<Step> steps() {
    return steps;
  }

  long moves() {
    return steps.stream().mapToLong(step -> step.moves().size()).sum();
  }

  /**
   * Carries out a step that was planned for the cluster as it is now, or says why it cannot.
   *
   * @param going the nodes that must take no pod, the step's own among them
   */
  Optional<Blocked> add(Step proposal, Set<String> going) {
    Optional<Blocked> blocked = push(proposal);
    if (blocked.isPresent() && blocked.get().cause() == Cause.NO_ROOM) {
      blocked = push(stepper.rearranged(proposal, going));
    }
    if (blocked.isEmpty()) {
      raise(steps.size() - 1);
    }
    return blocked;
  }

  private Optional<Blocked> push(Step step) {
    forks.add(simulation.snapshot().openFork());
    steps.add(step);
    Optional<Blocked> blocked = stepper.apply(step);
    if (blocked.isPresent()) {
      truncate(steps.size() - 1);
    }
    return blocked;
  }

  private void raise(int from) {
    int at = from;
    while (at > 0 && beats(steps.get(at), steps.get(at - 1)) && !simulation.deadline().isSpent()) {
      Step step = steps.get(at);
      int distance = 0;
      while (distance < at
          && beats(step, steps.get(at - distance - 1))
          && !reliesOn(step, steps.get(at - distance - 1))) {
        distance++;
      }
      while (distance > 0 && !rewrite(at - distance, at + 1, rotated(at - distance, at))) {
        distance /= 2;
      }
      if (distance == 0 && !merge(at - 1)) {
        return;
      }
      at -= Math.max(1, distance);
    }
  }

  /** Returns whether a step drains a node that an earlier one fills, or fills one that it adds. */
  private static boolean reliesOn(Step step, Step earlier) {
    Set<String> added = new HashSet<>();
    earlier.add().forEach(node -> added.add(node.node().name()));
    return earlier.moves().stream().anyMatch(move -> step.remove().contains(move.node()))
        || (!added.isEmpty()
            && step.moves().stream().anyMatch(move -> added.contains(move.node())));
  }

  private List<Step> rotated(int first, int last) {
    List<Step> rotated = new ArrayList<>(steps.subList(first, last + 1));
    Collections.rotate(rotated, 1);
    return rotated;
  }

  /** Makes one step of two neighbours, in which each pod goes straight to its last node. */
  private boolean merge(int first) {
    Step one = steps.get(first);
    Step other = steps.get(first + 1);
    Step both =
        new Step(
            Stream.concat(one.add().stream(), other.add().stream()).toList(),
            Stream.concat(
                    one.moves().stream().filter(move -> !other.remove().contains(move.node())),
                    other.moves().stream())
                .toList(),
            Stream.concat(one.remove().stream(), other.remove().stream()).toList(),
            BigDecimal.valueOf(one.savingsPerHour())
                .add(BigDecimal.valueOf(other.savingsPerHour()))
                .doubleValue());
    return both.moves().size() <= maxMoves && rewrite(first, first + 2, List.of(both));
  }

  /** Replaces a range of the steps, if all still replay. */
  private boolean rewrite(int from, int to, List<Step> replacement) {
    List<Step> before = truncate(from);
    List<Step> after = new ArrayList<>(replacement);
    after.addAll(before.subList(to - from, before.size()));
    if (after.stream().allMatch(step -> push(step).isEmpty())) {
      return true;
    }
    restore(from, before);
    return false;
  }

  /** Replaces the steps from some point on by those that stood there before. */
  void restore(int from, List<Step> before) {
    truncate(from);
    for (Step step : before) {
      Optional<Blocked> blocked = push(step);
      if (blocked.isPresent()) {
        throw new IllegalStateException(
            "a plugin has changed its verdict on the same cluster: " + blocked.get().reason());
      }
    }
  }

  /** Takes back the steps that would pass the most moves, and returns them. */
  List<Step> cutAtMaxMoves() {
    int kept = 0;
    for (long moves = 0; kept < steps.size(); kept++) {
      moves += steps.get(kept).moves().size();
      if (moves > maxMoves) {
        break;
      }
    }
    return truncate(kept);
  }

  /** Takes back all but the first few steps, and returns them. */
  List<Step> truncate(int kept) {
    List<Step> dropped = List.copyOf(steps.subList(kept, steps.size()));
    if (!dropped.isEmpty()) {
      forks.get(kept).close();
      forks.subList(kept, forks.size()).clear();
      steps.subList(kept, steps.size()).clear();
    }
    return dropped;
  }
}
