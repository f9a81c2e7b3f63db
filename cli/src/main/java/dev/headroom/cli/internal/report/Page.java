package dev.headroom.cli.internal.report;

import java.util.Comparator;
import java.util.List;

/**
 * A report as a person reads it. Every string is plain text; the writers escape it.
 *
 * @param answer one sentence
 * @param notes the binding constraint first, then anything else that the reader must not miss
 * @param tables the detail, most useful first; those without rows are left out
 */
public record Page(String answer, List<String> notes, List<Table> tables) {
  public Page {
    tables = tables.stream().filter(table -> !table.rows().isEmpty()).toList();
  }

  /**
   * Returns the tables as a page that is sent on has them: findings, then nodes, then appendices.
   */
  List<Table> findingsFirst() {
    return tables.stream()
        .sorted(
            Comparator.comparingInt(
                table ->
                    table.layout().equals(Layout.APPENDIX)
                        ? 2
                        : table.layout() instanceof Layout.Nodes ? 1 : 0))
        .map(Table::withNodesSpelledOut)
        .toList();
  }
}
