package dev.headroom.estimator.scaledown.internal;

import dev.headroom.core.Pod;
import dev.headroom.core.Resources;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/**
 * Rankings of the nodes from the most to the least worth keeping. A sweep drains from the end and
 * fills from the start, so the ranking decides both what goes and how many pods move.
 */
public final class KeepOrders {
  /**
   * Nodes whose worth differs by less than about this factor count as alike, and the fuller stays.
   */
  private static final double LOG_OF_TOLERANCE = Math.log(1.1);

  private record Ranked(DrainCandidate candidate, double worth, double load) {}

  private KeepOrders() {}

  /** Returns one ranking by room for the money, and one by load alone if that differs. */
  public static List<List<DrainCandidate>> of(List<DrainCandidate> candidates) {
    double[] demand = new double[3];
    for (DrainCandidate candidate : candidates) {
      add(candidate.pods(), demand);
    }
    double usualPrice =
        candidates.stream().flatMapToDouble(each -> each.price().stream()).average().orElse(1);
    List<Ranked> ranked = new ArrayList<>();
    for (DrainCandidate candidate : candidates) {
      double[] own = add(candidate.pods(), new double[demand.length]);
      double[] size = {
        (double) candidate.allocatable().get(Resources.CPU),
        (double) candidate.allocatable().get(Resources.MEMORY),
        (double) candidate.allocatable().get(Resources.PODS)
      };
      double room = Double.MAX_VALUE;
      double load = 0;
      for (int i = 0; i < demand.length; i++) {
        if (demand[i] > 0) {
          room = Math.min(room, size[i] / demand[i]);
          load += own[i] / demand[i];
        }
      }
      double worth = Math.log(room) - Math.log(candidate.price().orElse(usualPrice));
      ranked.add(new Ranked(candidate, Math.rint(worth / LOG_OF_TOLERANCE), load));
    }
    Comparator<Ranked> fewestMoves =
        Comparator.comparingInt((Ranked each) -> each.candidate().pods().size())
            .thenComparingDouble(Ranked::load);
    List<DrainCandidate> byWorth =
        descending(ranked, Comparator.comparingDouble(Ranked::worth).thenComparing(fewestMoves));
    List<DrainCandidate> byLoad = descending(ranked, Comparator.comparingDouble(Ranked::load));
    return Arrays.equals(slots(byWorth), slots(byLoad))
        ? List.of(byWorth)
        : List.of(byWorth, byLoad);
  }

  public static int[] slots(List<DrainCandidate> order) {
    return order.stream().mapToInt(DrainCandidate::slot).toArray();
  }

  private static double[] add(List<Pod> pods, double[] sums) {
    for (Pod pod : pods) {
      sums[0] += (double) pod.spec().requests().get(Resources.CPU);
      sums[1] += (double) pod.spec().requests().get(Resources.MEMORY);
      sums[2]++;
    }
    return sums;
  }

  private static List<DrainCandidate> descending(List<Ranked> ranked, Comparator<Ranked> order) {
    return ranked.stream().sorted(order.reversed()).map(Ranked::candidate).toList();
  }
}
