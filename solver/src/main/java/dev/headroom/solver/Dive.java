package dev.headroom.solver;

import dev.headroom.estimator.scaleup.PackingSolution;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Rounds the relaxation to whole bins: keep the bins that it uses whole, or else the one that it
 * uses most, and solve again for what remains. Later dives open with a less favoured bin.
 */
final class Dive {
  private static final int MAX_DIVES = 8;
  private static final long STEPS_TO_FINISH = 20_000_000;
  private static final double NOISE = 1e-6;

  private final Instance instance;
  private final Effort effort;
  private Partial best;

  Dive(Instance instance, Partial start, Effort effort) {
    this.instance = instance;
    this.best = start;
    this.effort = effort;
  }

  PackingSolution run() {
    if (instance.items == 0) {
      return best.toSolution(0);
    }
    Relaxation root = new Relaxation(new Partial(instance), best.bins.keySet(), effort.share(0.6));
    double bound = instance.roundUp(root.lowerBound());
    LinearProgram program = root.program();
    for (int dive = 0; program != null && dive < MAX_DIVES && !effort.isSpent(); dive++) {
      if (canImprove(program.cost)) {
        descend(program, dive);
      }
    }
    return best.toSolution(bound);
  }

  private boolean canImprove(double fractionalCost) {
    return best.unpacked() > 0
        || instance.roundUp(fractionalCost - Relaxation.SETTLED_GAP) < best.cost() - NOISE;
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
      Partial finished = ValueCorrection.complete(partial, 1, effort.orAtLeast(STEPS_TO_FINISH));
      best = finished.isBetterThan(best) ? finished : best;
      if (partial.unpacked() == 0 || effort.isSpent() || !canImprove(root.cost)) {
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
