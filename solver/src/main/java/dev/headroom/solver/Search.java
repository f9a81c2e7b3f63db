package dev.headroom.solver;

import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The search for one {@link Part}'s best packing. It starts from a heuristic one, then rounds the
 * relaxation to whole bins by diving: keep the bins that it uses whole, or else the one that it
 * uses most, and solve again for what remains. Later dives open with a less favoured bin.
 */
final class Search {
  /** With more rows than this, the effort would be spent before the linear program had settled. */
  private static final int MAX_ROWS = 300;

  private static final int MAX_PASSES = 40;
  private static final int MAX_DIVES = 8;
  private static final long STEPS_TO_FINISH = 20_000_000;
  private static final double NOISE = 1e-6;

  private final Instance instance;
  private final Effort effort;
  private Partial best;
  private double lowerBound;

  Search(Instance instance, Effort effort) {
    this.instance = instance;
    this.effort = effort;
    Partial empty = new Partial(instance);
    this.lowerBound = Bounds.byVolume(empty);
    ValueCorrection heuristic = new ValueCorrection(empty, effort.orAtLeast(STEPS_TO_FINISH));
    this.best = heuristic.nextPass();
    boolean diving = instance.items + instance.budgets <= MAX_ROWS;
    for (int pass = 1; pass < (diving ? 3 : MAX_PASSES) && isWorthGoingOn(lowerBound); pass++) {
      offer(heuristic.nextPass());
    }
    if (diving && isWorthGoingOn(lowerBound)) {
      Relaxation root = new Relaxation(empty, best.bins.keySet(), effort.share(0.6));
      lowerBound = root.lowerBound();
      LinearProgram program = root.program();
      for (int dive = 0;
          program != null && dive < MAX_DIVES && isWorthGoingOn(program.cost);
          dive++) {
        descend(program, dive);
      }
    }
  }

  Partial best() {
    return best;
  }

  /** In the instance's unit of cost. */
  double lowerBound() {
    return instance.roundUp(lowerBound);
  }

  private void offer(Partial packing) {
    best = packing.isBetterThan(best) ? packing : best;
  }

  private boolean isWorthGoingOn(double fractionalCost) {
    return canImprove(fractionalCost) && !effort.isSpent();
  }

  private boolean canImprove(double fractionalCost) {
    double reachable = Math.max(lowerBound, fractionalCost - Relaxation.SETTLED_GAP);
    return best.unpacked() > 0 || instance.roundUp(reachable) < best.cost() - NOISE;
  }

  private void descend(LinearProgram root, int dive) {
    Partial partial = new Partial(instance);
    LinearProgram program = root;
    // Holding some whole bins back leaves the later programs more freedom.
    boolean progress = addWholeBins(partial, root, dive % 2);
    int passOver = dive / 2;
    while (true) {
      if (!progress) {
        if (!addFavourite(partial, program, passOver)) {
          return;
        }
        passOver = 0;
      }
      Partial finished = new ValueCorrection(partial, effort.orAtLeast(STEPS_TO_FINISH)).nextPass();
      offer(finished);
      if (partial.unpacked() == 0 || !isWorthGoingOn(root.cost)) {
        return;
      }
      List<Filling> seeds = new ArrayList<>(program.fillings);
      seeds.addAll(finished.bins.keySet());
      program = new Relaxation(partial, seeds, effort.share(0.15)).program();
      if (program == null || !canImprove(partial.cost() + program.cost)) {
        return;
      }
      progress = addWholeBins(partial, program, 0);
    }
  }

  private static boolean addWholeBins(Partial partial, LinearProgram program, int heldBack) {
    int added = 0;
    for (int column = 0; column < program.bins.length; column++) {
      int whole = (int) (program.bins[column] + NOISE) - heldBack;
      added += whole > 0 ? partial.add(program.fillings.get(column), whole) : 0;
    }
    return added > 0;
  }

  private static boolean addFavourite(Partial partial, LinearProgram program, int passOver) {
    int[] used =
        IntStream.range(0, program.bins.length).filter(c -> program.bins[c] > NOISE).toArray();
    IntArrays.stableSort(used, (a, b) -> Double.compare(program.bins[b], program.bins[a]));
    return used.length > 0
        && partial.add(program.fillings.get(used[passOver % used.length]), 1) > 0;
  }
}
