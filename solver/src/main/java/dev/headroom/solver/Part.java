package dev.headroom.solver;

import static java.util.Objects.requireNonNull;

import dev.headroom.estimator.scaleup.PackingProblem;
import dev.headroom.estimator.scaleup.PackingProblem.Budget;
import dev.headroom.estimator.scaleup.PackingProblem.Item;
import dev.headroom.estimator.scaleup.PackingSolution;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Items and bin types that share no bin and no budget with the rest of a problem, such as one
 * zone's. Small programs are much quicker to solve, and each one's bound rounds up by itself.
 *
 * @param items their indexes in the whole problem
 * @param types likewise
 */
record Part(List<Integer> items, List<Integer> types) {
  /** Returns the parts, smallest first. Items that fit no type are in none. */
  static List<Part> of(PackingProblem problem) {
    int[] partOfType = IntStream.range(0, problem.binTypes().size()).toArray();
    problem.items().forEach(item -> join(partOfType, item.maxPerBin()));
    problem.budgets().forEach(budget -> join(partOfType, budget.usePerBin()));
    Map<Integer, Part> parts = new TreeMap<>();
    for (int type = 0; type < partOfType.length; type++) {
      parts
          .computeIfAbsent(
              partOfType[type], unused -> new Part(new ArrayList<>(), new ArrayList<>()))
          .types
          .add(type);
    }
    for (int item = 0; item < problem.items().size(); item++) {
      int type = firstPositive(problem.items().get(item).maxPerBin());
      if (type >= 0) {
        requireNonNull(parts.get(partOfType[type])).items.add(item);
      }
    }
    return parts.values().stream()
        .filter(part -> !part.items.isEmpty())
        .sorted(Comparator.comparingInt(part -> part.items.size()))
        .toList();
  }

  private static void join(int[] partOfType, List<? extends Number> byType) {
    int first = firstPositive(byType);
    for (int type = first + 1; first >= 0 && type < partOfType.length; type++) {
      int absorbed = partOfType[type];
      int kept = partOfType[first];
      if (absorbed != kept && byType.get(type).longValue() > 0) {
        Arrays.setAll(partOfType, each -> partOfType[each] == absorbed ? kept : partOfType[each]);
      }
    }
  }

  private static int firstPositive(List<? extends Number> values) {
    return IntStream.range(0, values.size())
        .filter(i -> values.get(i).longValue() > 0)
        .findFirst()
        .orElse(-1);
  }

  /** Returns this part as a problem of its own. */
  PackingProblem cutFrom(PackingProblem whole) {
    List<Item> own = new ArrayList<>();
    for (int index : items) {
      Item item = whole.items().get(index);
      Set<Integer> conflicts =
          item.conflicts().stream()
              .map(other -> Collections.binarySearch(items, other))
              .filter(other -> other >= 0)
              .collect(Collectors.toSet());
      own.add(new Item(item.count(), item.size(), ofOwnTypes(item.maxPerBin()), conflicts));
    }
    List<Budget> budgets =
        whole.budgets().stream()
            .map(budget -> new Budget(ofOwnTypes(budget.usePerBin()), budget.amount()))
            .filter(budget -> firstPositive(budget.usePerBin()) >= 0)
            .toList();
    return new PackingProblem(own, ofOwnTypes(whole.binTypes()), budgets);
  }

  private <T> List<T> ofOwnTypes(List<T> byType) {
    return types.stream().map(byType::get).toList();
  }

  /** Returns bins of this part's own problem in the terms of the whole. */
  PackingSolution.Bins inWhole(Filling filling, int count) {
    Map<Integer, Integer> contents = new HashMap<>();
    for (int k = 0; k < filling.items.length; k++) {
      contents.put(items.get(filling.items[k]), filling.counts[k]);
    }
    return new PackingSolution.Bins(types.get(filling.type), count, contents);
  }
}
