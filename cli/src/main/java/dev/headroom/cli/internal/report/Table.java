package dev.headroom.cli.internal.report;

import java.util.AbstractList;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Rows under a title, most telling first, since a screen shows only the first few. */
public record Table(String title, List<String> columns, List<List<Cell>> rows, Layout layout) {
  public Table(String title, List<String> columns, List<List<Cell>> rows) {
    this(title, columns, rows, Layout.FINDINGS);
  }

  /** Returns a table of one row an item. A row is made only when it is shown. */
  public static <T> Table of(
      String title, List<String> columns, List<T> items, Function<T, List<Cell>> row) {
    return new Table(
        title,
        columns,
        new AbstractList<>() {
          @Override
          public List<Cell> get(int index) {
            return row.apply(items.get(index));
          }

          @Override
          public int size() {
            return items.size();
          }
        });
  }

  /** Returns the same rows in another layout. */
  public Table as(Layout other) {
    return new Table(title, columns, rows, other);
  }

  /** Returns whether a column holds numbers, which are aligned to the right. */
  boolean isNumeric(int column) {
    Cell first = rows.get(0).get(column);
    return first instanceof Cell.Figure || first instanceof Cell.Price;
  }

  /** Returns a column's heading, which for prices ends with their period. */
  String heading(int column, Money money) {
    return columns.get(column)
        + (rows.get(0).get(column) instanceof Cell.Price ? " " + money.period() : "");
  }

  /** Returns how many of the first rows are worth showing unasked. */
  int telling() {
    return layout instanceof Layout.Nodes nodes ? nodes.changed() : rows.size();
  }

  /**
   * Gives the pool, zone and type of the nodes in the first column a column each, if any has one.
   */
  Table withNodesSpelledOut() {
    if (!(rows.get(0).get(0) instanceof Cell.Machine)) {
      return this;
    }
    List<String> wider = new ArrayList<>(columns);
    List<Function<Cell.Machine, String>> known = new ArrayList<>();
    for (Map.Entry<String, Function<Cell.Machine, String>> fact : Cell.Machine.FACTS) {
      if (rows.stream()
          .anyMatch(row -> !fact.getValue().apply((Cell.Machine) row.get(0)).isEmpty())) {
        known.add(fact.getValue());
        wider.add(known.size(), fact.getKey());
      }
    }
    return of(
            title,
            wider,
            rows,
            row -> {
              List<Cell> cells = new ArrayList<>(row);
              Cell.Machine node = (Cell.Machine) row.get(0);
              cells.addAll(1, known.stream().map(fact -> Cell.text(fact.apply(node))).toList());
              return cells;
            })
        .as(layout);
  }
}
