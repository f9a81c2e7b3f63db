package dev.headroom.cli.internal.report;

import dev.headroom.core.Labels;
import dev.headroom.core.NodeGroup;
import dev.headroom.core.NodePool;
import dev.headroom.estimator.scaleup.GroupGrowth;
import dev.headroom.estimator.scaleup.NewNode;
import dev.headroom.estimator.scaleup.ReachedLimit;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Ways to show how node groups grow, which {@code scale-up}, {@code fit} and others share. */
public final class Growths {
  private static final String ON_DEMAND = "on-demand";

  private Growths() {}

  /** Returns the groups that grow, the most first. A pool has a row for each type that it buys. */
  public static Table table(String title, List<GroupGrowth> groups) {
    List<Sum> growing =
        sums(groups, group -> List.of(group.displayName(), machine(group))).stream()
            .filter(sum -> sum.newNodes() > 0)
            .sorted(Comparator.comparingLong(sum -> -sum.newNodes()))
            .toList();
    Map<String, Function<Sum, Cell>> columns = new LinkedHashMap<>();
    columns.put("Group", sum -> Cell.text(sum.first().displayName()));
    if (growing.stream().anyMatch(sum -> sum.first().pool() != null)) {
      columns.put("Instance type", sum -> Cell.text(machine(sum.first())));
    }
    columns.put("Add", sum -> Cell.count(sum.newNodes()));
    columns.put(
        "Now",
        sum -> Cell.count(sum.of(GroupGrowth::presentNodes) + sum.of(GroupGrowth::upcomingNodes)));
    if (growing.stream().anyMatch(sum -> sum.first().pool() == null)) {
      columns.put(
          "Maximum",
          sum ->
              sum.first().pool() != null || sum.first().maxSize() == Integer.MAX_VALUE
                  ? new Cell.Figure("-")
                  : Cell.count(sum.first().maxSize()));
    }
    if (growing.stream().anyMatch(sum -> sum.cost().isPresent())) {
      columns.put("Cost", sum -> new Cell.Price(sum.cost()));
    }
    if (growing.stream().anyMatch(sum -> !sum.zones().isEmpty())) {
      columns.put("Zones", sum -> Cell.text(sum.zones()));
    }
    return Table.of(
        title,
        List.copyOf(columns.keySet()),
        growing,
        sum -> columns.values().stream().map(cell -> cell.apply(sum)).toList());
  }

  /** Returns one object for each plain group, and one for each pool. */
  public static List<Fields> fields(List<GroupGrowth> groups) {
    return sums(groups, NodeGroup::displayName).stream()
        .map(
            sum ->
                new Fields()
                    .put("name", sum.first().displayName())
                    .put("newNodes", sum.newNodes())
                    .put("presentNodes", sum.of(GroupGrowth::presentNodes))
                    .put("upcomingNodes", sum.of(GroupGrowth::upcomingNodes))
                    .put("costPerHour", sum.cost()))
        .toList();
  }

  /** Returns a node that a plan adds. */
  public static Fields fields(NewNode added) {
    Map<String, Double> utilization = new LinkedHashMap<>();
    for (String resource : added.node().allocatable().names()) {
      utilization.put(resource, added.utilization(resource));
    }
    Labels labels = added.group().pool() == null ? Labels.NONE : added.node().labels();
    return new Fields()
        .put("name", added.node().name())
        .put("group", added.group().displayName())
        .put("instanceType", labels.get(NodePool.INSTANCE_TYPE))
        .put("zone", labels.get(Labels.ZONE))
        .put("capacityType", labels.get(NodePool.CAPACITY_TYPE))
        .put("pricePerHour", added.group().pricePerHour())
        .put("utilization", utilization);
  }

  /** Returns what a pool's group buys, such as {@code m5.large spot}; empty for a plain group. */
  public static String machine(NodeGroup group) {
    return machine(group.pool() == null ? Labels.NONE : group.template().labels());
  }

  static String machine(Labels labels) {
    String capacityType = labels.getOrDefault(NodePool.CAPACITY_TYPE, ON_DEMAND);
    return labels.getOrDefault(NodePool.INSTANCE_TYPE, "")
        + (capacityType.equals(ON_DEMAND) ? "" : " " + capacityType);
  }

  private static List<Sum> sums(List<GroupGrowth> groups, Function<NodeGroup, Object> key) {
    return groups.stream()
        .collect(
            Collectors.groupingBy(
                each -> key.apply(each.group()), LinkedHashMap::new, Collectors.toList()))
        .values()
        .stream()
        .map(Sum::new)
        .toList();
  }

  /** Groups that are shown as one. */
  private record Sum(List<GroupGrowth> parts) {
    NodeGroup first() {
      return parts.get(0).group();
    }

    long of(ToLongFunction<GroupGrowth> count) {
      return parts.stream().mapToLong(count).sum();
    }

    long newNodes() {
      return of(GroupGrowth::newNodes);
    }

    /** Is absent if a new node has no price, or if nothing has one. */
    OptionalDouble cost() {
      return parts.stream().anyMatch(part -> part.newNodes() > 0 && part.costPerHour().isEmpty())
          ? OptionalDouble.empty()
          : parts.stream().flatMapToDouble(part -> part.costPerHour().stream()).reduce(Double::sum);
    }

    String zones() {
      Map<String, Integer> nodes = new TreeMap<>();
      for (GroupGrowth part : parts) {
        String zone = part.group().template().labels().get(Labels.ZONE);
        if (zone != null && part.group().pool() != null && part.newNodes() > 0) {
          nodes.merge(zone, part.newNodes(), Integer::sum);
        }
      }
      return nodes.entrySet().stream()
          .map(zone -> Words.number(zone.getValue()) + " in " + zone.getKey())
          .collect(Collectors.joining(", "));
    }
  }

  /** Returns the limits as one phrase, or null if there are none. */
  public static @Nullable String describe(List<ReachedLimit> limits) {
    return limits.isEmpty()
        ? null
        : limits.stream().map(ReachedLimit::description).collect(Collectors.joining("; "));
  }
}
