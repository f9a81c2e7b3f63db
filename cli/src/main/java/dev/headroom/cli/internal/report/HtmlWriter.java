package dev.headroom.cli.internal.report;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.Resources;
import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * Writes a page as one HTML file, with no script and nothing to fetch. A browser lays out nothing
 * inside a closed {@code <details>}, yet searches it; so long tables are folded into such parts.
 */
final class HtmlWriter {
  private static final int OPEN_ROWS = 25;
  private static final int ROWS_PER_PART = 250;
  private static final int MAX_UNBROKEN = 48;
  private static final int OPEN_TABLES = 12;
  private static final int MAX_ROWS_PER_TABLE = 10_000;
  private static final int MAX_ROWS = 30_000;

  private final Writer out;
  private final Style style;
  private int rowsLeft = MAX_ROWS;

  HtmlWriter(Writer out, Style style) {
    this.out = out;
    this.style = style;
  }

  void write(Page page, boolean passes, List<String> warnings, Origin origin) throws IOException {
    out.write(
        """
        <!DOCTYPE html>
        <html lang="en">
        <meta charset="utf-8">
        <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
        <meta name="viewport" content="width=device-width, initial-scale=1">
        """);
    element("title", page.answer() + " – " + origin.cluster());
    try (InputStream css = requireNonNull(HtmlWriter.class.getResourceAsStream("report.css"))) {
      out.write(
          "<style>\n" + new String(css.readAllBytes(), StandardCharsets.UTF_8) + "</style>\n");
    }
    out.write("<header class=\"" + (passes ? "passes" : "fails") + "\">\n");
    element("h1", page.answer());
    for (String note : page.notes()) {
      element("p", note);
    }
    out.write("</header>\n<dl>\n");
    for (Map.Entry<String, String> fact : origin.facts(passes).entrySet()) {
      out.write("<div>");
      element("dt", fact.getKey());
      element("dd", fact.getValue());
      out.write("</div>\n");
    }
    out.write("<div class=\"command\"><dt>Command</dt>");
    element("dd", origin.command());
    out.write("</div>\n</dl>\n<main>\n");
    if (!warnings.isEmpty()) {
      out.write("<div class=\"warnings\">\n");
      section(
          Table.of("Warnings", List.of("Warning"), warnings, text -> List.of(Cell.text(text))),
          true);
      out.write("</div>\n");
    }
    List<Table> tables = page.findingsFirst();
    for (int i = 0; i < tables.size(); i++) {
      section(tables.get(i), i < OPEN_TABLES && !tables.get(i).layout().equals(Layout.APPENDIX));
    }
    out.write("</main>\n</html>\n");
  }

  private void section(Table table, boolean open) throws IOException {
    int size = table.rows().size();
    out.write(open ? "<details class=\"section\" open>" : "<details class=\"section\">");
    out.write("<summary><h2>" + Escape.html(table.title()) + "</h2>");
    out.write(
        open ? "</summary>\n" : " <small>" + Words.count(size, "row") + "</small></summary>\n");
    StepChart steps =
        table.layout() instanceof Layout.Steps layout ? new StepChart(layout, size) : null;
    out.write(steps == null ? Svg.overview(table) : steps.overview());
    int allowed = Math.max(OPEN_ROWS, Math.min(MAX_ROWS_PER_TABLE, rowsLeft));
    int shown = style.all() ? size : Math.min(size, allowed);
    rowsLeft = Math.max(0, rowsLeft - shown);
    int telling = Math.min(shown, table.telling());
    if (telling > 0) {
      rows(table, steps, 0, Math.min(telling, OPEN_ROWS));
    }
    out.write("<div class=\"parts\">");
    for (int from = Math.min(telling, OPEN_ROWS); from < shown; ) {
      int to =
          Math.min(from < telling ? telling : shown, (from / ROWS_PER_PART + 1) * ROWS_PER_PART);
      out.write("<details class=\"part\">");
      element(
          "summary",
          from < telling
              ? "Rows " + range(from, to)
              : unchanged(from - telling, to - telling, shown - telling));
      rows(table, steps, from, to);
      out.write("</details>\n");
      from = to;
    }
    out.write("</div>\n");
    if (shown < size) {
      element("p", Words.count(size - shown, "more row") + " with --all.");
    }
    out.write("</details>\n");
  }

  private static String range(int from, int to) {
    return Words.number(from + 1L) + "–" + Words.number(to);
  }

  private static String unchanged(int from, int to, int all) {
    return to - from == all
        ? Words.count(all, "unchanged node")
        : "Unchanged nodes " + range(from, to);
  }

  private void rows(Table table, @Nullable StepChart steps, int from, int to) throws IOException {
    out.write(
        "<div class=\"scroll\"><table"
            + (steps == null ? "" : " class=\"steps\"")
            + "><thead><tr>");
    for (int i = 0; i < table.columns().size(); i++) {
      out.write(table.isNumeric(i) ? "<th class=\"figure\">" : "<th>");
      out.write(Escape.html(table.heading(i, style.money())));
      out.write(steps != null && i == 0 ? "<th>" : "");
    }
    out.write("<tbody>\n");
    for (int row = from; row < to; row++) {
      List<Cell> cells = table.rows().get(row);
      out.write("<tr>");
      if (steps != null) {
        out.write("<td><b>" + Escape.html(cells.get(0).words(style.money())) + "</b>");
        out.write("<td class=\"bar\">" + steps.bar(row));
      }
      for (Cell cell : cells.subList(steps == null ? 0 : 1, cells.size())) {
        out.write(cell(cell));
      }
      out.write('\n');
    }
    out.write("</table></div>\n");
  }

  private String cell(Cell cell) {
    String words = Escape.html(cell.words(style.money()));
    if (cell instanceof Cell.Fill fill) {
      return fill.allocatable() == 0
          ? "<td class=\"bar\">–"
          : "<td class=\"bar\" title=\""
              + Escape.html(amounts(fill))
              + "\">"
              + Svg.bar(fill)
              + words;
    }
    if (cell instanceof Cell.Share share) {
      return "<td class=\"bar\">" + Svg.bar(share) + words;
    }
    if (cell instanceof Cell.Figure || cell instanceof Cell.Price) {
      return "<td class=\"figure\">" + words;
    }
    // A browser would break a name at its hyphens, and squeeze a sentence to one word a line.
    return (words.length() > MAX_UNBROKEN ? "<td class=\"prose\">" : "<td>") + words;
  }

  private static String amounts(Cell.Fill fill) {
    StringJoiner sides = new StringJoiner(", ");
    if (fill.before() != Cell.Fill.ABSENT) {
      sides.add(Resources.format(fill.resource(), fill.before()) + " before");
    }
    if (fill.after() != Cell.Fill.ABSENT) {
      sides.add(Resources.format(fill.resource(), fill.after()) + " after");
    }
    return sides + ", of " + Resources.format(fill.resource(), fill.allocatable());
  }

  private void element(String tag, String text) throws IOException {
    out.write("<" + tag + ">" + Escape.html(text) + "</" + tag + ">\n");
  }
}
