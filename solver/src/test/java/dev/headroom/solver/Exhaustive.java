package dev.headroom.solver;

import dev.headroom.estimator.scaleup.PackingProblem;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/** The cheapest packing of a tiny problem, found by trying every one. */
final class Exhaustive {
  private final PackingProblem problem;
  private final List<Integer> items = new ArrayList<>();
  private final List<Integer> binTypes = new ArrayList<>();
  private final List<List<Integer>> bins = new ArrayList<>();
  private double best = Double.POSITIVE_INFINITY;

  private Exhaustive(PackingProblem problem) {
    this.problem = problem;
    for (int item = 0; item < problem.items().size(); item++) {
      items.addAll(Collections.nCopies(problem.items().get(item).count(), item));
    }
  }

  /** Returns the least cost, or infinity if the items cannot all be packed. */
  static double optimum(PackingProblem problem) {
    Exhaustive search = new Exhaustive(problem);
    search.place(0, 0);
    return search.best;
  }

  private void place(int next, double cost) {
    if (cost >= best || !keepsBudgets(problem, binTypes)) {
      return;
    }
    if (next == items.size()) {
      best = cost;
      return;
    }
    for (int bin = 0; bin < bins.size(); bin++) {
      tryBin(bin, next, cost);
    }
    for (int type = 0; type < problem.binTypes().size(); type++) {
      binTypes.add(type);
      bins.add(new ArrayList<>());
      tryBin(bins.size() - 1, next, cost + problem.binTypes().get(type).cost());
      binTypes.remove(binTypes.size() - 1);
      bins.remove(bins.size() - 1);
    }
  }

  private void tryBin(int bin, int next, double cost) {
    List<Integer> contents = bins.get(bin);
    contents.add(items.get(next));
    if (holds(problem, binTypes.get(bin), contents)) {
      place(next + 1, cost);
    }
    contents.remove(contents.size() - 1);
  }

  static boolean keepsBudgets(PackingProblem problem, List<Integer> binTypes) {
    return problem.budgets().stream()
        .allMatch(b -> binTypes.stream().mapToLong(b.usePerBin()::get).sum() <= b.amount());
  }

  static boolean holds(PackingProblem problem, int type, List<Integer> contents) {
    List<Long> capacity = problem.binTypes().get(type).capacity();
    long[] used = new long[capacity.size()];
    for (int index : contents) {
      PackingProblem.Item item = problem.items().get(index);
      if (Collections.frequency(contents, index) > item.maxPerBin().get(type)
          || !Collections.disjoint(contents, item.conflicts())) {
        return false;
      }
      Arrays.setAll(used, d -> used[d] + item.size().get(d));
    }
    return IntStream.range(0, used.length).allMatch(d -> used[d] <= capacity.get(d));
  }
}
