package dev.headroom.solver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headroom.estimator.scaleup.PackingProblem;
import dev.headroom.estimator.scaleup.PackingProblem.BinType;
import dev.headroom.estimator.scaleup.PackingProblem.Budget;
import dev.headroom.estimator.scaleup.PackingProblem.Item;
import dev.headroom.estimator.scaleup.PackingSolution;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class ColumnGenerationTest {
  private static final BinType HUNDRED = new BinType(List.of(100L), 1);

  @Property(seed = "1", tries = 400)
  void packsValidlyAndBoundsTheOptimum(@ForAll long seed) {
    PackingProblem problem = tinyProblem(new Random(seed));
    PackingSolution solution = solve(problem);
    double optimum = Exhaustive.optimum(problem);

    long unpacked = unpacked(problem, solution);
    assertThat(solution.lowerBound()).isLessThanOrEqualTo(optimum + 1e-9);
    if (unpacked == 0) {
      assertThat(cost(problem, solution)).isGreaterThanOrEqualTo(optimum - 1e-9);
    }
    if (problem.budgets().isEmpty()) {
      assertThat(unpacked == 0).isEqualTo(Double.isFinite(optimum));
    }
  }

  @Test
  void findsAndProvesTheOptimumWhereFirstFitDecreasingNeedsElevenNinths() {
    List<Item> items = List.of(item(600, 51), item(600, 27), item(600, 26), item(1200, 23));
    PackingProblem problem = new PackingProblem(items, List.of(HUNDRED), List.of());
    PackingSolution solution = solve(problem);

    assertThat(unpacked(problem, solution)).isZero();
    assertThat(cost(problem, solution)).isEqualTo(900);
    assertThat(solution.lowerBound()).isEqualTo(900);
  }

  @Test
  void theBoundSeesRoomThatCannotBeUsed() {
    PackingProblem problem = new PackingProblem(List.of(item(90, 34)), List.of(HUNDRED), List.of());

    assertThat(solve(problem).lowerBound()).isEqualTo(45);
  }

  @Test
  void mixesTypesByPriceWithinTheirBudgets() {
    Item item = new Item(35, List.of(10L), List.of(99, 99), Set.of());
    List<BinType> types = List.of(HUNDRED, new BinType(List.of(20L), 0.3));
    Budget twoLarge = new Budget(List.of(1L, 0L), 2);
    PackingProblem free = new PackingProblem(List.of(item), types, List.of());
    PackingProblem limited = new PackingProblem(List.of(item), types, List.of(twoLarge));

    assertThat(cost(free, solve(free))).isBetween(3.899, 3.901);
    assertThat(cost(limited, solve(limited))).isBetween(4.399, 4.401);
  }

  @Test
  void packsItemsThatAreAllDifferentWithoutALinearProgram() {
    Random random = new Random(1);
    List<Item> items = Stream.generate(() -> item(1, 5 + random.nextInt(40))).limit(600).toList();
    PackingProblem problem = new PackingProblem(items, List.of(HUNDRED), List.of());
    PackingSolution solution = new ColumnGeneration(0.1).solve(problem, () -> false);

    assertThat(unpacked(problem, solution)).isZero();
    double volume = items.stream().mapToLong(item -> item.size().get(0)).sum() / 100.0;
    assertThat(cost(problem, solution)).isLessThan(volume * 1.02);
    assertThat(new ColumnGeneration(0.1).solve(problem, () -> false)).isEqualTo(solution);
  }

  @Test
  void stopsWhenOutOfTime() {
    PackingProblem problem = new PackingProblem(List.of(item(90, 34)), List.of(HUNDRED), List.of());
    PackingSolution solution = new ColumnGeneration().solve(problem, () -> true);

    assertThat(solution.bins()).isEmpty();
  }

  @Test
  void refusesAnEffortOfNothing() {
    assertThatThrownBy(() -> new ColumnGeneration(0)).hasMessageContaining("above 0");
  }

  private static PackingSolution solve(PackingProblem problem) {
    return new ColumnGeneration().solve(problem, () -> false);
  }

  private static Item item(int count, long size) {
    return new Item(count, List.of(size), List.of(Integer.MAX_VALUE), Set.of());
  }

  private static double cost(PackingProblem problem, PackingSolution solution) {
    return solution.bins().stream()
        .mapToDouble(bins -> bins.count() * problem.binTypes().get(bins.binType()).cost())
        .sum();
  }

  /** Checks every bin and budget, and returns how many items are in no bin. */
  private static long unpacked(PackingProblem problem, PackingSolution solution) {
    int[] left = problem.items().stream().mapToInt(Item::count).toArray();
    List<Integer> types = new ArrayList<>();
    for (PackingSolution.Bins bins : solution.bins()) {
      List<Integer> contents = new ArrayList<>();
      bins.contents().forEach((item, count) -> contents.addAll(Collections.nCopies(count, item)));
      assertThat(Exhaustive.holds(problem, bins.binType(), contents)).isTrue();
      contents.forEach(item -> left[item] -= bins.count());
      types.addAll(Collections.nCopies(bins.count(), bins.binType()));
    }
    assertThat(Exhaustive.keepsBudgets(problem, types)).isTrue();
    assertThat(Arrays.stream(left)).allMatch(count -> count >= 0);
    return Arrays.stream(left).sum();
  }

  private static PackingProblem tinyProblem(Random random) {
    int types = 1 + random.nextInt(3);
    List<BinType> binTypes = new ArrayList<>();
    for (int type = 0; type < types; type++) {
      double cost = List.of(0.0, 0.4, 1.0, 1.0, 1.0, 2.5).get(random.nextInt(6));
      binTypes.add(new BinType(random.longs(2, 6, 14).boxed().toList(), cost));
    }
    int kinds = 1 + random.nextInt(4);
    boolean conflict = kinds > 1 && random.nextInt(3) == 0;
    List<Item> items = new ArrayList<>();
    for (int kind = 0; kind < kinds; kind++) {
      items.add(
          new Item(
              1 + random.nextInt(8 / kinds),
              random.longs(2, 0, 8).boxed().toList(),
              random.ints(types, 0, 8).boxed().toList(),
              conflict && kind < 2 ? Set.of(1 - kind) : Set.of()));
    }
    List<Budget> budgets =
        Stream.generate(
                () -> new Budget(random.longs(types, 0, 3).boxed().toList(), random.nextInt(8)))
            .limit(random.nextInt(3))
            .toList();
    return new PackingProblem(items, binTypes, budgets);
  }
}
