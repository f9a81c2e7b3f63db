package dev.headroom.cli.internal.command;

import dev.headroom.cli.internal.report.Cell;
import dev.headroom.cli.internal.report.Fields;
import dev.headroom.cli.internal.report.Table;
import dev.headroom.cli.internal.report.Words;
import dev.headroom.estimator.scaleup.GroupGrowth;
import dev.headroom.estimator.scaleup.ReachedLimit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalDouble;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Ways to show how node groups grow, which {@code scale-up}, {@code fit} and others share. */
final class Growths {
  private Growths() {}

  /** Returns the groups that grow, the most first. */
  static Table table(String title, List<GroupGrowth> groups) {
    List<GroupGrowth> growing =
        groups.stream()
            .filter(growth -> growth.newNodes() > 0)
            .sorted(Comparator.comparingInt(growth -> -growth.newNodes()))
            .toList();
    List<String> columns = new ArrayList<>(List.of("Group", "Add", "Now", "Maximum"));
    if (growing.stream().anyMatch(growth -> growth.costPerHour().isPresent())) {
      columns.add("Cost an hour");
    }
    return Table.of(title, columns, growing, growth -> cells(growth).subList(0, columns.size()));
  }

  private static List<Cell> cells(GroupGrowth growth) {
    int most = growth.group().maxSize();
    OptionalDouble cost = growth.costPerHour();
    return List.of(
        Cell.text(growth.group().name()),
        Cell.count(growth.newNodes()),
        Cell.count((long) growth.presentNodes() + growth.upcomingNodes()),
        most == Integer.MAX_VALUE ? new Cell.Figure("-") : Cell.count(most),
        new Cell.Figure(cost.isPresent() ? Words.money(cost.getAsDouble()) : "-"));
  }

  static Fields fields(GroupGrowth growth) {
    return new Fields()
        .put("name", growth.group().name())
        .put("newNodes", growth.newNodes())
        .put("presentNodes", growth.presentNodes())
        .put("upcomingNodes", growth.upcomingNodes())
        .put("costPerHour", growth.costPerHour());
  }

  /** Returns the limits as one phrase, or null if there are none. */
  static @Nullable String describe(List<ReachedLimit> limits) {
    return limits.isEmpty()
        ? null
        : limits.stream().map(ReachedLimit::description).collect(Collectors.joining("; "));
  }
}
