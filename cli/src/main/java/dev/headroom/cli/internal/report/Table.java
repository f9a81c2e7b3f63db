package dev.headroom.cli.internal.report;

import java.util.AbstractList;
import java.util.List;
import java.util.function.Function;

/** Rows under a title, most telling first, since a screen shows only the first few. */
public record Table(String title, List<String> columns, List<List<Cell>> rows) {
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

  /** Returns whether a column holds numbers, which are aligned to the right. */
  boolean isNumeric(int column) {
    return rows.get(0).get(column) instanceof Cell.Figure;
  }
}
