package dev.headroom.estimator.internal;

import dev.headroom.core.Pod;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;

/**
 * Finds new places for pods among nodes in a set order, across forks that may be reverted. It
 * remembers which nodes it has filled, so that its search tree can be told when they are freed.
 */
public final class Relocation {
  private static final int ABSENT = -1;

  private final Simulation simulation;
  private final Candidates candidates;
  private final int[] positionBySlot;
  private final IntArrayList touched = new IntArrayList();

  public Relocation(Simulation simulation, int[] slots) {
    this.simulation = simulation;
    this.candidates = new Candidates(simulation.state(), slots);
    this.positionBySlot = new int[simulation.state().slotLimit()];
    Arrays.fill(positionBySlot, ABSENT);
    for (int position = 0; position < slots.length; position++) {
      positionBySlot[slots[position]] = position;
    }
  }

  public boolean contains(int slot) {
    return positionBySlot[slot] != ABSENT;
  }

  public void append(int slot) {
    positionBySlot[slot] = candidates.size();
    candidates.append(slot);
  }

  /** Places like pods on the first allowed nodes that take them, and returns those left over. */
  public List<Pod> place(List<Pod> pods, IntPredicate allowed, PodRuns<String> placements) {
    FirstFit fit =
        new FirstFit(
                simulation,
                candidates,
                pods,
                (first, count, position, node) -> {
                  touched.add(position);
                  placements.add(pods, first, count, node.name());
                })
            .onlyOn(allowed);
    List<Pod> left = List.of();
    for (fit.fill(); !fit.isDone(); fit.fill()) {
      int first = fit.next();
      left = left.isEmpty() ? new ArrayList<>() : left;
      left.addAll(pods.subList(first, first + fit.skip()));
    }
    return left;
  }

  /** Reports that a node's free room has shrunk by other means. */
  public void filled(int slot) {
    if (contains(slot)) {
      touched.add(positionBySlot[slot]);
      candidates.filled(positionBySlot[slot]);
    }
  }

  /**
   * Reports that all changes since the last call of this or {@link #reverted} are there to stay.
   */
  public void committed() {
    touched.clear();
  }

  /** Reports that all changes since the last call of this or {@link #committed} were undone. */
  public void reverted() {
    for (int i = 0; i < touched.size(); i++) {
      candidates.freed(touched.getInt(i));
    }
    touched.clear();
  }
}
