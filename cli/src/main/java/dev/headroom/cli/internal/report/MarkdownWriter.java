package dev.headroom.cli.internal.report;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Writes a page as GitHub's Markdown, for a pull request or the summary of a CI job. */
final class MarkdownWriter {
  /** A comment holds 65,536 characters. The rest is left for what a script puts around the page. */
  static final int MAX_BYTES = 60_000;

  private static final int OPEN_ROWS = 10;
  private static final int OPEN_TABLES = 4;
  private static final int MAX_TEXT = 400;
  private static final int MAX_COMMAND = 2000;

  private final StringBuilder out = new StringBuilder();
  private final Style style;

  /** The most rows of a table, and the most notes, warnings and tables. */
  private final int most;

  private MarkdownWriter(Style style, int most) {
    this.style = style;
    this.most = most;
  }

  /** Cuts all lists alike, until the page fits in a comment. */
  static String write(
      Page page, boolean passes, List<String> warnings, Origin origin, Style style) {
    List<Table> tables = page.findingsFirst();
    for (int most = style.all() ? Integer.MAX_VALUE : 100; ; most = most * 2 / 3) {
      MarkdownWriter writer = new MarkdownWriter(style, most);
      writer.head(page, passes, warnings, origin);
      writer.tables(tables);
      String text = writer.out.toString();
      if (style.all() || most == 0 || text.getBytes(StandardCharsets.UTF_8).length <= MAX_BYTES) {
        return text;
      }
    }
  }

  private void head(Page page, boolean passes, List<String> warnings, Origin origin) {
    String mark = !origin.checked() ? "" : passes ? "✅ " : "❌ ";
    out.append("## ")
        .append(mark)
        .append(Markdown.inline(clip(page.answer(), MAX_TEXT)))
        .append('\n');
    list(page.notes(), "note");
    paragraph(
        origin.facts(passes).entrySet().stream()
            .map(
                fact ->
                    "**"
                        + fact.getKey()
                        + ":** "
                        + Markdown.inline(clip(fact.getValue(), MAX_TEXT)))
            .collect(Collectors.joining(" · ")));
    paragraph(Markdown.code(clip(origin.command(), MAX_COMMAND)));
    if (!warnings.isEmpty()) {
      paragraph("### Warnings");
      list(warnings, "warning");
    }
  }

  private void list(List<String> items, String noun) {
    if (!items.isEmpty()) {
      paragraph(
          items.stream()
              .limit(most)
              .map(item -> "- " + Markdown.block(clip(item, MAX_TEXT)))
              .collect(Collectors.joining("\n")));
      more(items.size() - most, noun);
    }
  }

  private void tables(List<Table> tables) {
    for (int i = 0; i < Math.min(most, tables.size()); i++) {
      table(tables.get(i), i < OPEN_TABLES);
    }
    more(tables.size() - most, "table");
  }

  private void table(Table table, boolean early) {
    paragraph("### " + Markdown.inline(clip(table.title(), MAX_TEXT)));
    int size = table.rows().size();
    int shown = Math.min(most, size);
    int telling = Math.min(shown, table.telling());
    int open = early && !table.layout().equals(Layout.APPENDIX) ? Math.min(OPEN_ROWS, telling) : 0;
    if (open > 0) {
      rows(table, 0, open);
    }
    fold(table, open, telling, open > 0 ? "more row" : "row");
    fold(table, telling, shown, "unchanged node");
    more(size - shown, shown < table.telling() ? "row" : "unchanged node");
  }

  /** The summary is HTML, so it holds no text from the input. */
  private void fold(Table table, int from, int to, String noun) {
    if (from < to) {
      paragraph("<details><summary>" + Words.count(to - from, noun) + "</summary>");
      rows(table, from, to);
      paragraph("</details>");
    }
  }

  private void rows(Table table, int from, int to) {
    out.append('\n');
    row(table, i -> Markdown.cell(clip(table.heading(i, style.money()), MAX_TEXT)));
    row(
        table,
        i ->
            table.isNumeric(i) || table.rows().get(0).get(i) instanceof Cell.Share ? "--:" : "---");
    for (List<Cell> cells : table.rows().subList(from, to)) {
      row(table, i -> Markdown.cell(clip(cells.get(i).words(style.money()), MAX_TEXT)));
    }
  }

  private void row(Table table, IntFunction<String> cell) {
    out.append(
        IntStream.range(0, table.columns().size())
            .mapToObj(cell)
            .collect(Collectors.joining(" | ", "| ", " |\n")));
  }

  private void more(int hidden, String noun) {
    if (hidden > 0) {
      paragraph("_" + Words.count(hidden, "more " + noun) + " with `--all`._");
    }
  }

  private String clip(String text, int maxLength) {
    return style.all() ? text : Words.clip(text, maxLength);
  }

  private void paragraph(String markdown) {
    out.append('\n').append(markdown).append('\n');
  }
}
