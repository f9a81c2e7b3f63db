package dev.headroom.cli.internal.report;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.Node;
import dev.headroom.core.Pod;
import dev.headroom.core.Resources;
import dev.headroom.estimator.Preemption;
import dev.headroom.estimator.scaleup.NewNode;
import dev.headroom.snapshot.ClusterView;
import dev.headroom.snapshot.NodeInfo;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Adds up what an answer does to each node, to show the nodes before and after. */
public final class NodeChanges {
  private static final int MAX_RESOURCES = 6;

  /** How full of pods a node must be for their number to be shown as a resource. */
  private static final double CROWDED = 0.8;

  private final Map<String, Row> rows = new LinkedHashMap<>();
  private final Set<String> requested =
      new LinkedHashSet<>(List.of(Resources.CPU, Resources.MEMORY));

  private static final class Row {
    final Cell.Machine machine;
    final Node node;
    final @Nullable Resources before;
    @Nullable Resources after;
    String change = "";
    int preempted;

    Row(Cell.Machine machine, @Nullable Resources before, Resources after) {
      this.machine = machine;
      this.node = machine.node();
      this.before = before;
      this.after = after;
    }

    long podsAdded() {
      return amount(after, Resources.PODS) - amount(before, Resources.PODS) + preempted;
    }

    boolean isChanged() {
      return !change.isEmpty() || preempted > 0 || !Objects.equals(before, after);
    }

    boolean isCrowded() {
      return (double) amount(after, Resources.PODS)
          > CROWDED * (double) node.allocatable().get(Resources.PODS);
    }

    String describe() {
      long pods = podsAdded();
      if (!change.isEmpty() || pods == 0) {
        return change;
      }
      return (pods > 0 ? "+" : "-")
          + Words.count(Math.abs(pods), "pod")
          + (preempted == 0 ? "" : ", " + Words.number(preempted) + " preempted");
    }
  }

  public NodeChanges(ClusterView cluster) {
    for (NodeInfo info : cluster.nodes()) {
      Resources held = info.requested().with(Resources.PODS, info.podCount());
      rows.put(info.name(), new Row(new Cell.Machine(info.node()), held, held));
    }
  }

  /** Adds a node, with all that it will hold. */
  public void addNode(NewNode added, String change) {
    Node node = added.node();
    Resources held = added.requested();
    Row row = new Row(new Cell.Machine(node, added.group().displayName()), null, held);
    row.change = change;
    rows.put(node.name(), row);
    showResourcesOf(held);
  }

  public void removeNode(String name, String change) {
    Row row = requireNonNull(rows.get(name));
    row.after = null;
    row.change = change;
  }

  /** Puts copies of a pod on a node, if it is one of those shown. */
  public void addPods(String node, Pod pod, int copies) {
    Row row = rows.get(node);
    if (row != null && row.after != null) {
      row.after = row.after.plus(pod.spec().requests().with(Resources.PODS, 1).times(copies));
      showResourcesOf(pod.spec().requests());
    }
  }

  /** Takes the victims off their nodes. */
  public void preempt(List<Preemption> preemptions) {
    for (Preemption preemption : preemptions) {
      Row row = rows.get(preemption.node());
      for (Pod victim : preemption.victims()) {
        if (row != null && row.after != null) {
          row.after = row.after.minus(victim.spec().heldRequests().with(Resources.PODS, 1));
          row.preempted++;
        }
      }
    }
  }

  /** Gives each of these resources a column. */
  public void showResourcesOf(Resources requests) {
    for (int i = 0; i < requests.size(); i++) {
      if (requests.amount(i) > 0 && !requests.name(i).equals(Resources.PODS)) {
        requested.add(requests.name(i));
      }
    }
  }

  /** Returns all the nodes: those that come or go, then those that gain the most pods. */
  public Table table(String title) {
    List<Row> sorted = new ArrayList<>(rows.values());
    sorted.sort(
        Comparator.comparing((Row row) -> !row.isChanged())
            .thenComparingLong(row -> row.change.isEmpty() ? -row.podsAdded() : Long.MIN_VALUE));
    return table(title, sorted, "Change", Row::describe)
        .as(new Layout.Nodes((int) sorted.stream().filter(Row::isChanged).count()));
  }

  /** Returns the nodes for which there is a remark, in the remarks' order. */
  public Table table(String title, String heading, Map<String, String> remarks) {
    return table(
            title,
            remarks.keySet().stream().map(rows::get).toList(),
            heading,
            row -> requireNonNull(remarks.get(row.node.name())))
        .as(new Layout.Nodes(remarks.size()));
  }

  private Table table(String title, List<Row> shown, String heading, Function<Row, String> remark) {
    List<String> resources = new ArrayList<>(requested.stream().limit(MAX_RESOURCES).toList());
    if (shown.stream().anyMatch(Row::isCrowded)) {
      resources.add(Resources.PODS);
    }
    List<String> columns = new ArrayList<>(List.of("Node"));
    columns.addAll(resources);
    if (shown.stream().anyMatch(row -> !remark.apply(row).isEmpty())) {
      columns.add(heading);
    }
    return Table.of(
        title,
        columns,
        shown,
        row -> cells(row, resources, remark.apply(row)).subList(0, columns.size()));
  }

  private static List<Cell> cells(Row row, List<String> resources, String remark) {
    List<Cell> cells = new ArrayList<>(List.of(row.machine));
    for (String resource : resources) {
      cells.add(
          new Cell.Fill(
              resource,
              row.node.allocatable().get(resource),
              amount(row.before, resource),
              amount(row.after, resource)));
    }
    cells.add(Cell.text(remark));
    return cells;
  }

  private static long amount(@Nullable Resources held, String resource) {
    return held == null ? Cell.Fill.ABSENT : held.get(resource);
  }
}
